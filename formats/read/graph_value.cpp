#include "formats/read/graph_value.hpp"

#include <fmt/core.h>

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

/// Unix seconds, with NaN for a blank. Where nothing tells, the day comes first, with a warning.
std::vector<double> dates_in(const TableColumn& column, DateOrder order, Monitor& monitor) {
  std::vector<double> dates;
  if (column.kind == TableColumn::Kind::numbers) {
    const auto unit = unit_of_date_column(column.name, column.numbers.span());
    for (const double number : column.numbers.span()) dates.push_back(time_from(number, unit));
    return dates;
  }
  const auto& texts = column.categories.values;
  std::vector<Reading> readings(texts.size());
  for (Index i = 0; i < texts.size(); ++i) readings[i] = parse_date(texts[i], order).reading;
  const auto all_fit = [&](double Reading::* way) {
    return std::ranges::none_of(readings, [](double time) { return std::isnan(time); }, way);
  };
  const bool in_doubt = all_fit(&Reading::first) && all_fit(&Reading::second);
  const bool day_first = in_doubt ? order != DateOrder::month_first : all_fit(&Reading::first);
  const auto doubted =
      std::ranges::find_if(readings, [](Reading both) { return both.first != both.second; });
  if (in_doubt && order == DateOrder::unknown && doubted != readings.end()) {
    monitor.warn("date_order_assumed",
                 fmt::format("took the dates in column {}, such as {}, to start with the day; if "
                             "they start with the month, pass --date-order month-first",
                             in_quotes(column.name), in_quotes(texts[doubted - readings.begin()])));
  }
  for (const auto code : column.categories.codes.span()) {
    dates.push_back(code < 0    ? no_number
                    : day_first ? readings[code].first
                                : readings[code].second);
  }
  return dates;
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

Value payments_value(EdgeList& edges, std::optional<bool> directed) {
  const Index size = edges.size();
  Value graph("graph", nullptr);
  graph.put_scalar("directed",
                   std::uint8_t(directed.value_or(edges.directed.value_or(edges.has_payments()))));
  graph.put_scalar("dated", std::uint8_t(edges.dated));
  edges.source.move_to(graph, "source");
  edges.target.move_to(graph, "target");
  if (!edges.amount.empty()) edges.amount.move_to(graph, "weight");
  if (!edges.count.empty()) edges.count.move_to(graph, "count");
  if (!edges.time.empty()) edges.time.move_to(graph, "time");
  if (!edges.currency.codes.empty()) edges.currency.move_to(graph, "currency", "currencies", size);
  for (auto& column : edges.columns) column.move_to(graph, size);
  edges.entry = {};
  return graph;
}

Value graph_value(EdgeList& edges, std::shared_ptr<const Rows> rows, std::optional<bool> directed) {
  auto graph = payments_value(edges, directed);
  graph.rows = std::move(rows);
  separate_one_ended(graph);
  if (graph.has("payment")) edges.origins.set_edges(graph.vector<std::int32_t>("payment"));
  return graph;
}

Value table_value(std::vector<TableColumn> columns, std::shared_ptr<const Rows> rows,
                  DateOrder order, Monitor& monitor) {
  Value table("table", std::move(rows));
  for (auto& column : columns) {
    if (column.name.empty()) continue;
    if (column.holds_dates()) {
      auto dates = dates_in(column, order, monitor);
      dates.resize(table.row_count(), no_number);
      table.adopt("date." + column.name, std::move(dates));
    }
    column.move_to(table, table.row_count());
  }
  return table;
}

}  // namespace graphad
