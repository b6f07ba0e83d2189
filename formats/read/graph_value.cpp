#include "formats/read/graph_value.hpp"

#include <cmath>

#include "formats/read/times.hpp"

namespace graphad {
namespace {

template <class T>
void select_edges(Value& graph, const std::string& name, std::span<const std::int32_t> payments) {
  if (!graph.has(name)) return;
  const auto all = std::make_shared<const Value>(graph);
  const auto values = all->vector<T>(name);
  graph.adopt("all." + name, *all->find(name), all);
  std::vector<T> of_edges(payments.size());
  std::ranges::transform(payments, of_edges.begin(), [&](Index at) { return values[at]; });
  graph.adopt(name, std::move(of_edges));
}

/// Adds `date.NAME` if every text of the column is a date. Where both fit, the day comes first.
void add_dates(Value& table, const std::string& name) {
  if (!table.has("categories." + name)) return;
  const auto texts = table.texts("categories." + name);
  std::vector<Reading> readings;
  readings.reserve(texts.size());
  for (Index i = 0; i < texts.size(); ++i) {
    readings.push_back(parse_date(texts[i]).reading);
    if (std::isnan(readings.back().first) && std::isnan(readings.back().second)) return;
  }
  const auto is_missing = [](double time) { return std::isnan(time); };
  const bool day_first = std::ranges::none_of(readings, is_missing, &Reading::first);
  const auto codes = table.vector<std::int32_t>("column." + name);
  std::ranges::transform(
      codes, table.add_vector("date." + name, std::ssize(codes)).begin(), [&](auto code) {
        return code < 0 ? no_number : day_first ? readings[code].first : readings[code].second;
      });
}

}  // namespace

void separate_one_ended(Value& graph) {
  const auto source = graph.vector<std::int32_t>("source");
  const auto target = graph.vector<std::int32_t>("target");
  const auto is_outside = [](std::int32_t end) { return end == EdgeList::outside; };
  if (std::ranges::none_of(source, is_outside) && std::ranges::none_of(target, is_outside)) return;
  std::vector<std::int32_t> payments;
  for (std::int32_t payment = 0; payment < std::ssize(source); ++payment) {
    if (!is_outside(source[payment]) && !is_outside(target[payment])) payments.push_back(payment);
  }
  for (const char* name : {"source", "target"}) select_edges<std::int32_t>(graph, name, payments);
  for (const char* name : {"weight", "count", "time"}) select_edges<double>(graph, name, payments);
  graph.adopt("payment", std::move(payments));
}

Value graph_value(EdgeList& edges, std::shared_ptr<const Rows> rows, std::optional<bool> directed) {
  const Index size = edges.size();
  Value graph("graph", std::move(rows));
  graph.put_scalar("directed",
                   std::uint8_t(directed.value_or(edges.directed.value_or(edges.has_payments()))));
  graph.put_scalar("dated", std::uint8_t(edges.dated));
  edges.source.move_to(graph, "source");
  edges.target.move_to(graph, "target");
  if (!edges.amount.empty()) edges.amount.move_to(graph, "weight");
  if (!edges.count.empty()) edges.count.move_to(graph, "count");
  if (!edges.time.empty()) edges.time.move_to(graph, "time");
  separate_one_ended(graph);
  if (graph.has("payment")) edges.origins.set_edges(graph.vector<std::int32_t>("payment"));
  if (!edges.currency.codes.empty()) edges.currency.move_to(graph, "currency", "currencies", size);
  for (auto& column : edges.columns) column.move_to(graph, size);
  edges.entry = {};
  return graph;
}

Value table_value(std::vector<TableColumn> columns, std::shared_ptr<const Rows> rows) {
  Value table("table", std::move(rows));
  for (auto& column : columns) {
    const auto name = column.name;
    if (name.empty()) continue;
    column.move_to(table, table.row_count());
    add_dates(table, name);
  }
  return table;
}

}  // namespace graphad
