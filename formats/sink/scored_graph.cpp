#include "formats/sink/scored_graph.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "formats/findings/tables.hpp"
#include "formats/sink/text_lines.hpp"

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

/// A table's columns as the attributes of nodes or of edges. Blank cells are left out.
class XmlAttributes {
 public:
  XmlAttributes(std::string_view owner, OutputTable table) : table_(std::move(table)) {
    for (const auto& column : table_.columns) {
      const auto* type = column.type == OutputTable::Type::integer  ? "long"
                         : column.type == OutputTable::Type::number ? "double"
                                                                    : "string";
      const auto key = fmt::format("{}{}", owner.front(), openings_.size());
      declarations_ +=
          fmt::format(R"(<key id="{}" for="{}" attr.type="{}" attr.name=")", key, owner, type);
      append_xml_text(declarations_, column.name);
      declarations_ += "\"/>\n";
      openings_.push_back(fmt::format(R"(<data key="{}">)", key));
    }
  }

  [[nodiscard]] const std::string& declarations() const { return declarations_; }

  void append(std::string& xml, Index row) const {
    for (std::size_t j = 0; j < openings_.size(); ++j) {
      const auto text = cell_text(table_.columns[j], row);
      if (text.empty()) continue;
      append_xml_text(xml += openings_[j], text);
      xml += "</data>";
    }
  }

 private:
  OutputTable table_;
  std::string declarations_;
  std::vector<std::string> openings_;
};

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
  auto ranks = ranks_table(findings);
  ranks.columns.front().name = "name";  // Tools keep "id" for the node's own.
  const XmlAttributes nodes("node", std::move(ranks));
  const XmlAttributes edges("edge",
                            graph.edges() > 0 ? edge_attributes_table(findings) : OutputTable{});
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
    nodes.append(xml, item);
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
