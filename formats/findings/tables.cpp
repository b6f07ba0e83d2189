#include "formats/findings/tables.hpp"

#include <algorithm>
#include <cmath>

#include "formats/read/edge_origins.hpp"
#include "graph/patterns_view.hpp"
#include "graph/payments_view.hpp"
#include "host/elements.hpp"

namespace graphad {
namespace {

/// Blank where the input has no such figures.
OutputTable::NumberOf figures_at(std::span<const double> figures, const RowOf& row_of) {
  return [=](Index item) { return figures.empty() ? NAN : figures[row_of(item)]; };
}

void add_array(OutputTable& table, const std::string& name, const graphad_array& array,
               const RowOf& row_of, bool whole = false) {
  if (array.type == GRAPHAD_TEXT) {
    return table.add_text(name, [=](Index item) { return texts_of(array)[row_of(item)]; });
  }
  table.add_number(
      name, [=](Index item) { return number_at(array, row_of(item)); },
      whole || array.type != GRAPHAD_F64 ? OutputTable::Type::integer : OutputTable::Type::number);
}

void add_transaction_column(OutputTable& table, const EdgeOrigins* origins,
                            const RowOf& payment_of) {
  if (origins == nullptr || !origins->has_ids()) return;
  table.add_text("transaction",
                 [=](Index item) { return origins->of_payment(payment_of(item)).id; });
}

RowOf payments_of_edges(const Value& graph, const RowOf& edge_of) {
  const auto of_edge = PaymentsView::of(graph, graph.row_count()).of_edge;
  if (of_edge.empty()) return edge_of;
  return [=](Index item) { return of_edge[edge_of(item)]; };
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

void add_matrix(OutputTable& table, TextView names, MatrixView<const double> matrix) {
  for (Index j = 0; j < names.size(); ++j) {
    table.add_number(std::string(names[j]), [=](Index row) { return matrix(row, j); });
  }
}

}  // namespace

void add_payment_columns(OutputTable& table, const Value& graph, const RowOf& payment_of) {
  const auto payments = PaymentsView::of(graph, graph.row_count());
  for (const auto& end : {std::pair{"source", payments.source}, {"target", payments.target}}) {
    table.add_text(end.first, [=, ids = graph.rows->ids.view()](Index item) {
      const auto account = end.second[payment_of(item)];
      return account == PaymentsView::outside ? std::string_view{} : ids[account];
    });
  }
  table.add_number("amount", figures_at(payments.amount, payment_of));
  table.add_time("time", figures_at(payments.time, payment_of), payments.dated);
}

void add_line_column(OutputTable& table, const EdgeOrigins* origins, const RowOf& payment_of) {
  table.add_integer("line", [=](Index item) {
    const Index line = origins != nullptr ? origins->of_payment(payment_of(item)).line : 0;
    return line > 0 ? double(line) : NAN;
  });
}

void add_file_column(OutputTable& table, const EdgeOrigins* origins, const RowOf& payment_of) {
  if (origins != nullptr && origins->payments() > 0 &&
      origins->of_payment(0).file != origins->of_payment(origins->payments() - 1).file) {
    table.add_text("file", [=](Index item) { return origins->of_payment(payment_of(item)).file; });
  }
}

void add_further_columns(OutputTable& table, const Value& scores, const RowOf& row_of) {
  for (const auto& name : further_columns_of(scores)) {
    add_array(table, name, *scores.find("column." + name), row_of, scores.has("whole." + name));
  }
}

OutputTable ranks_table(const Findings& findings) {
  const auto& ranking = findings.ranking.value();
  const auto& rows = ranking.scores.rows;
  const auto row_of = [&ranking](Index item) { return ranking.order[ranking.position(item)]; };

  OutputTable table{ranking.listed()};
  table.add_text("id", [=, ids = rows->ids.view()](Index item) { return ids[row_of(item)]; });
  table.add_number("score", figures_at(ranking.scores.vector("score"), row_of));
  table.add_integer("rank", [&ranking](Index item) { return double(ranking.position(item) + 1); });
  if (const auto payments = findings.values.find("input.payments");
      payments != findings.values.end() && payments->second.rows == rows) {
    add_payment_columns(table, findings.graph.value(), row_of);
    add_line_column(table, findings.origins.get(), row_of);
  }
  add_further_columns(table, ranking.scores, row_of);
  table.columns.push_back(
      {"reason", OutputTable::Type::text, [&ranking, row_of](Index item, std::string& text) {
         constexpr Index ahead = 8;
         if (item + ahead < ranking.listed()) ranking.reasons.prefetch(row_of(item + ahead));
         ranking.reasons.append(text, row_of(item));
       }});
  if (!findings.audit) {
    table.add_text("verdict",
                   [&ranking, row_of](Index item) { return ranking.verdict(row_of(item)); });
  }
  if (findings.amend_ranks) findings.amend_ranks(table);
  return table;
}

OutputTable patterns_table(const Findings& findings) {
  const auto& graph = findings.graph.value();
  const auto patterns = PatternsView::of(findings.patterns.value(), graph.graph());
  const auto* origins = findings.origins.get();
  const auto pattern_of = [=](Index item) {
    return std::ranges::upper_bound(patterns.start, item) - patterns.start.begin() - 1;
  };
  const auto payment_of = payments_of_edges(graph, [=](Index item) { return patterns.edge[item]; });

  OutputTable table{std::ssize(patterns.edge)};
  table.add_integer("pattern", [=](Index item) { return double(pattern_of(item) + 1); });
  table.add_text("kind", [=](Index item) { return patterns.kind[pattern_of(item)]; });
  table.add_number("score", figures_at(patterns.score, pattern_of));
  add_line_column(table, origins, payment_of);
  add_payment_columns(table, graph, payment_of);
  add_transaction_column(table, origins, payment_of);
  add_file_column(table, origins, payment_of);
  return table;
}

OutputTable edge_attributes_table(const Findings& findings) {
  const auto graph = findings.graph.value().graph();
  OutputTable table{graph.edges()};
  if (graph.edges() == 0) return table;
  if (!graph.weight.empty()) table.add_number("weight", figures_at(graph.weight, std::identity{}));
  if (!graph.count.empty()) table.add_number("count", figures_at(graph.count, std::identity{}));
  if (!graph.time.empty()) {
    table.add_time("time", figures_at(graph.time, std::identity{}), graph.dated);
  }
  if (const auto* origins = findings.origins.get()) {
    const auto payment_of = payments_of_edges(*findings.graph, std::identity{});
    add_line_column(table, origins, payment_of);
    add_transaction_column(table, origins, payment_of);
  }
  if (findings.patterns) {
    const auto patterns = PatternsView::of(*findings.patterns, graph);
    table.add_integer("pattern", [best = best_pattern_of_edges(patterns, graph.edges())](Index e) {
      return best[e] > 0 ? double(best[e]) : NAN;
    });
  }
  return table;
}

bool is_table(const std::string& type) {
  return type == "graph" || type == "features" || type == "evidence" || type == "labels" ||
         type == "scores" || type == "selection";
}

OutputTable value_table(const Value& value) {
  if (value.type == "scores") {
    const auto ranked = std::make_shared<const Findings>(
        Findings{.audit = true, .ranking = Ranking(value, nullptr, 0)});
    auto table = ranks_table(*ranked);
    table.owner = ranked;
    return table;
  }
  OutputTable table{value.row_count(), {}, std::make_shared<const Value>(value)};
  const auto ids = value.rows->ids.view();
  if (value.type == "graph") {
    const auto graph = value.graph();
    table.rows = graph.edges();
    table.add_text("source", [=](Index edge) { return ids[graph.source[edge]]; });
    table.add_text("target", [=](Index edge) { return ids[graph.target[edge]]; });
    for (const char* name : {"weight", "count", "time"}) {
      if (value.has(name)) add_array(table, name, *value.find(name), std::identity{});
    }
    return table;
  }
  table.add_text("id", [=](Index row) { return ids[row]; });
  if (value.type == "features") {
    add_matrix(table, value.features().columns, value.features().raw);
  } else if (value.type == "evidence") {
    add_matrix(table, value.texts("classes"), value.matrix("values"));
  } else if (value.type == "labels") {
    table.add_text("label", [labels = value.labels()](Index row) {
      return labels.label[row] < 0 ? std::string_view{} : labels.classes[labels.label[row]];
    });
  } else {
    add_array(table, "selected", *value.find("selected"), std::identity{});
  }
  return table;
}

}  // namespace graphad
