#include "jobs/stream/stream_payments.hpp"

#include "formats/read/labels.hpp"
#include "jobs/input/edge_filters.hpp"

namespace graphad {
namespace {

/// A stream has no rows to look ahead at, so what was found at fitting stands in.
Schema stream_schema(const StreamParts& parts) {
  auto layout = parts.source.layout();
  layout.sample.clear();
  auto options = parts.input.graph;
  const auto& fitted = parts.model.training().roles;
  const auto present = [&](const auto& name) { return find_column(layout.names, name) >= 0; };
  for (const auto role : {Role::source, Role::target, Role::amount, Role::count, Role::time}) {
    const auto found = fitted.find(role_names[std::size_t(role)]);
    if (options.saved || !options.columns[role].empty() || found == fitted.end()) continue;
    if (std::ranges::all_of(found->second, present)) options.columns[role] = found->second;
  }
  return sniff_schema(layout, options, parts.file);
}

}  // namespace

StreamPayments::StreamPayments(const StreamParts& parts)
    : file_(parts.file),
      // One step number may look like a date, as 20240314 does, so the model says which it is.
      reader_(parts.source, stream_schema(parts), parts.input.graph,
              parts.model.training().edges->dates ? PaymentReader::Mode::live_dates
                                                  : PaymentReader::Mode::live_steps) {
  auto kind = parts.model.training().edges.value();
  kind.amounts = !schema().columns[Role::amount].empty();
  kind.counts = !schema().columns[Role::count].empty();
  kind.times = !schema().columns[Role::time].empty();
  parts.model.require_edges(kind);

  Names left_out;
  further_ = further_columns_of(parts.source, schema(), parts.input.graph, left_out);

  const auto& filters = parts.input.filters;
  const ReadOptions beside{.encoding = file_.options.encoding};
  if (!filters.ignore.empty()) {
    InputFile list(filters.ignore, beside, parts.monitor);
    ignored_ = read_id_list(list, {});
  }
  if (!filters.rates.empty()) {
    InputFile list(filters.rates, beside, parts.monitor);
    rates_ = read_rates(list);
    further_.push_back({.name = "currency", .place = -1, .coded = true});
  }
}

std::optional<StreamPayments::Row> StreamPayments::read(const BatchRow& row, RowPlace place) {
  RowPayment payment;
  if (!reader_.read(row, payment)) return {};
  if (!schema().columns[Role::amount].empty()) convert(payment, place.line);
  if (ignored_.find(payment.payer) >= 0 || ignored_.find(payment.payee) >= 0) {
    file_.tally("ids_ignored", "left out a payment of an ignored account", place.line);
    return {};
  }
  Names cells;
  cells.reserve(further_.size());
  std::string buffer;
  for (const auto& column : further_) {
    cells.emplace_back(column.place < 0 ? std::exchange(payment.currency, {})
                                        : row.text(column.place, buffer));
  }
  return Row{std::string(payment.payer),
             std::string(payment.payee),
             {payment.amount, payment.count, payment.time},
             place,
             std::string(payment.id),
             std::string(payment.currency),
             std::move(cells)};
}

void StreamPayments::convert(RowPayment& payment, Index line) {
  const auto currency = lower_case(payment.currency);
  if (!rates_.empty()) {
    const auto rate = rates_.find(currency);
    payment.amount *= rate == rates_.end() ? no_number : rate->second;
    if (std::isfinite(payment.amount)) return;
    file_.reject(line, "--rates has no usable rate for " + in_quotes(payment.currency));
  } else if (first_currency_.empty()) {
    first_currency_ = currency;
  } else if (!currency.empty() && currency != first_currency_) {
    file_.warn(
        "mixed_currencies",
        "amounts in several currencies are compared as they are; --rates FILE converts them");
  }
}

}  // namespace graphad
