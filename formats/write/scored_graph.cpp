#include "formats/write/scored_graph.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "formats/read/edge_origins.hpp"
#include "formats/read/times.hpp"
#include "formats/write/csv.hpp"
#include "graph/patterns_view.hpp"
#include "host/elements.hpp"

namespace graphad {
namespace {

constexpr std::string_view spelt_out = "\\u";

void append_xml_text(std::string& xml, std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const unsigned char c = text.front();
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\t' || c == '\n' || c == '\r') {
      xml += fmt::format("&#{};", c);
    } else if (c < ' ') {
      xml += fmt::format("{}{:04x}", spelt_out, c);
    } else if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      xml.append(spelt_out) += text.starts_with("\uFFFE") ? "fffe" : "ffff";
      text.remove_prefix(2);
    } else {
      xml += char(c);
    }
  }
}

/// Ready for XML. Spelling out could make two ids one, so the later then gets a tilde.
Texts node_names(TextView ids) {
  Texts names;
  std::unordered_set<std::string> doubtful;
  for (Index row = 0; row < ids.size(); ++row) {
    std::string name;
    append_xml_text(name, ids[row]);
    while (name.find(spelt_out) != std::string::npos && !doubtful.insert(name).second) name += '~';
    names.push_back(name);
  }
  return names;
}

/// The attributes of nodes or of edges. NaN and empty text are left out.
class XmlAttributes {
 public:
  explicit XmlAttributes(std::string_view owner) : owner_(owner) {}

  void add_text(std::string_view name, std::function<std::string(Index)> text_of) {
    add(name, "string", [text_of = std::move(text_of)](std::string& xml, Index item) {
      append_xml_text(xml, text_of(item));
    });
  }
  void add_number(std::string_view name, const char* type, std::function<double(Index)> number_of) {
    add(name, type, [number_of = std::move(number_of)](std::string& xml, Index item) {
      append_number(xml, number_of(item));
    });
  }

  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  void append(std::string& xml, Index item) const {
    for (const auto& [opening, append_value] : attributes_) {
      const auto before = xml.size();
      append_value(xml += opening, item);
      if (xml.size() == before + opening.size()) {
        xml.resize(before);
      } else {
        xml += "</data>";
      }
    }
  }

 private:
  using AppendValue = std::function<void(std::string&, Index)>;

  void add(std::string_view name, const char* type, AppendValue append_value) {
    const auto key = fmt::format("{}{}", owner_.front(), attributes_.size());
    declarations_ +=
        fmt::format(R"(<key id="{}" for="{}" attr.type="{}" attr.name=")", key, owner_, type);
    append_xml_text(declarations_, name);
    declarations_ += "\"/>\n";
    attributes_.emplace_back(fmt::format(R"(<data key="{}">)", key), std::move(append_value));
  }

  std::string_view owner_;
  std::string declarations_;
  std::vector<std::pair<std::string, AppendValue>> attributes_;
};

/// Of a position in the ranking.
XmlAttributes attributes_of_nodes(const Ranking& ranking) {
  XmlAttributes nodes("node");
  const auto add_column = [&](const std::string& name, const graphad_array& column) {
    if (column.type == GRAPHAD_TEXT) {
      nodes.add_text(name,
                     [&](Index at) { return std::string(texts_of(column)[ranking.order[at]]); });
    } else {
      nodes.add_number(name, column.type != GRAPHAD_F64 || name == "case" ? "long" : "double",
                       [&](Index at) { return number_at(column, ranking.order[at]); });
    }
  };
  nodes.add_text(
      "name", [&](Index at) { return std::string(ranking.scores.rows->ids[ranking.order[at]]); });
  add_column("score", *ranking.scores.find("score"));
  nodes.add_number("rank", "long", [](Index at) { return double(at + 1); });
  for (const auto& name : ranking.further_columns()) {
    add_column(name, *ranking.scores.find("column." + name));
  }
  nodes.add_text("reason", [&](Index at) { return ranking.reasons.of(ranking.order[at]); });
  nodes.add_text("verdict",
                 [&](Index at) { return std::string(ranking.verdict(ranking.order[at])); });
  return nodes;
}

/// For each edge the number of its best notable pattern, or 0.
std::vector<std::int32_t> best_pattern_of_edges(const PatternsView& patterns, Index edges) {
  std::vector<std::int32_t> numbers(edges);
  for (const auto pattern : patterns.notable()) {
    for (const auto edge : patterns.edges_of(pattern)) {
      if (numbers[edge] == 0) numbers[edge] = std::int32_t(pattern + 1);
    }
  }
  return numbers;
}

XmlAttributes attributes_of_edges(const GraphView& graph, const Findings& findings) {
  XmlAttributes edges("edge");
  if (graph.edges() == 0) return edges;
  const auto add_figures = [&](const char* name, std::span<const double> figures) {
    if (!figures.empty()) edges.add_number(name, "double", [=](Index e) { return figures[e]; });
  };
  add_figures("weight", graph.weight);
  add_figures("count", graph.count);
  if (graph.dated && !graph.time.empty()) {
    edges.add_text("time", [&](Index e) { return iso_time(graph.time[e]); });
  } else {
    add_figures("time", graph.time);
  }
  if (const auto* origins = findings.origins.get()) {
    edges.add_number("line", "long", [=](Index e) { return double(origins->at(e).line); });
    if (origins->has_ids()) {
      edges.add_text("transaction", [=](Index e) { return std::string(origins->at(e).id); });
    }
  }
  if (findings.patterns) {
    auto numbers =
        best_pattern_of_edges(PatternsView::of(*findings.patterns, graph), graph.edges());
    edges.add_number("pattern", "long", [numbers = std::move(numbers)](Index e) {
      return numbers[e] > 0 ? double(numbers[e]) : NAN;
    });
  }
  return edges;
}

}  // namespace

void write_scored_graph(OutputFile& file, const Findings& findings, const Workers& workers) {
  const auto& ranking = findings.ranking.value();
  const auto& rows = ranking.scores.rows;
  if (rows->parent) {
    throw Error("several_label_columns",
                "GraphML holds one score for each id; choose one label column with "
                "--label-column, or write .csv or .jsonl");
  }
  const auto graph =
      findings.graph && findings.graph->rows == rows ? findings.graph->graph() : GraphView{};
  const auto nodes = attributes_of_nodes(ranking);
  const auto edges = attributes_of_edges(graph, findings);
  file.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
{}{}<graph edgedefault="{}">
)",
                         nodes.declarations(), edges.declarations(),
                         graph.directed ? "directed" : "undirected"));

  const auto names = node_names(rows->ids);
  std::vector<bool> listed(names.size());
  std::string xml;
  const auto write_element = [&](Index item, std::string_view closing) {
    if (item % 4096 == 0) workers.poll();
    file.write(xml.append(closing));
  };
  for (Index item = 0; item < ranking.listed(); ++item) {
    const auto row = ranking.order[ranking.position(item)];
    listed[row] = true;
    xml.assign("<node id=\"").append(names[row]) += "\">";
    nodes.append(xml, ranking.position(item));
    write_element(item, "</node>\n");
  }
  for (Index e = 0; e < graph.edges(); ++e) {
    if (!listed[graph.source[e]] || !listed[graph.target[e]]) continue;
    xml.assign("<edge source=\"").append(names[graph.source[e]]);
    xml.append("\" target=\"").append(names[graph.target[e]]) += "\">";
    edges.append(xml, e);
    write_element(e, "</edge>\n");
  }
  file.write("</graph>\n</graphml>\n");
}

}  // namespace graphad
