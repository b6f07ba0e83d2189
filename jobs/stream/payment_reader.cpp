#include "jobs/stream/payment_reader.hpp"

#include <fmt/core.h>

#include "formats/read/labels.hpp"
#include "jobs/input/edge_filters.hpp"

namespace graphad {
namespace {

/// A stream has no rows to look ahead at, so the columns that were found at fitting stand in.
ByRole<std::string> named_columns(const StreamParts& parts) {
  auto named = parts.input.graph.columns;
  const auto& fitted = parts.model.training().roles;
  const auto present = [&](const auto& name) { return find_column(parts.layout.names, name) >= 0; };
  for (const auto role : {Role::source, Role::target, Role::amount, Role::count, Role::time}) {
    const auto found = fitted.find(role_names[std::size_t(role)]);
    if (named[role].empty() && found != fitted.end() && std::ranges::all_of(found->second, present))
      named[role] = found->second;
  }
  return named;
}

}  // namespace

PaymentReader::PaymentReader(const StreamParts& parts)
    : parts_(parts),
      columns_(edge_columns_of(parts.layout.names, named_columns(parts), parts.file)),
      numbers_(parts.file.options.decimal),
      times_(parts.file.options) {
  if (columns_[Role::source].empty() || columns_[Role::target].empty()) {
    parts.file.refuse("no_endpoints", 0,
                      fmt::format("cannot tell who pays and who is paid, among {}; name those "
                                  "columns with --source and --target",
                                  in_quotes(parts.layout.names)));
  }
  auto kind = parts.model.training().edges.value();
  kind.amounts = !columns_[Role::amount].empty();
  kind.counts = !columns_[Role::count].empty();
  kind.times = !columns_[Role::time].empty();
  parts.model.require_edges(kind);

  const auto& filters = parts.input.filters;
  const ReadOptions beside{.encoding = parts.file.options.encoding};
  if (!filters.ignore.empty()) {
    InputFile list(filters.ignore, beside, parts.monitor);
    ignored_ = read_id_list(list, {});
  }
  if (!filters.rates.empty()) {
    InputFile list(filters.rates, beside, parts.monitor);
    rates_ = read_rates(list);
  }
}

std::optional<PaymentReader::Row> PaymentReader::read(Cells cells, RowPlace place) {
  Row row{
      end_of(Role::source, cells, place.line), end_of(Role::target, cells, place.line), {}, place};
  auto& payment = row.payment;
  if (!columns_[Role::amount].empty()) payment.amount = amount_in(cells, place.line);
  for (const Index column : columns_[Role::count]) {
    payment.count = number_in(column, cells, place.line);
    if (payment.count < 0) reject(column, cells[column], "is negative", place.line);
  }
  if (!columns_[Role::time].empty()) payment.time = time_in(cells, place.line);
  if (ignored_.find(row.source) < 0 && ignored_.find(row.target) < 0) return row;
  parts_.file.tally("ids_ignored", "left out a payment of an ignored account", place.line);
  return {};
}

std::string PaymentReader::end_of(Role role, Cells cells, Index line) const {
  if (role == Role::target && columns_.other_target >= 0 && cells[columns_[role][0]].empty() &&
      !cells[columns_.other_target].empty()) {
    return std::string(cells[columns_.other_target]);
  }
  for (const Index column : columns_[role]) {
    if (cells[column].empty()) reject(column, {}, {}, line);
  }
  std::string id;
  append_id(id, columns_[role], cells);
  return id;
}

double PaymentReader::number_in(Index column, Cells cells, Index line) {
  double number = numbers_.read(cells[column], {0, line});
  if (std::isnan(number)) reject(column, cells[column], numbers_.fault(cells[column]), line);
  numbers_.finish({&number, 1}, parts_.layout.separator, parts_.file);
  return number;
}

double PaymentReader::amount_in(Cells cells, Index line) {
  const auto& columns = columns_[Role::amount];
  if (std::ranges::all_of(columns, [&](Index column) { return cells[column].empty(); })) {
    reject(columns[0], {}, {}, line);
  }
  double amount = 0;
  for (const Index column : columns)
    amount += cells[column].empty() ? 0 : number_in(column, cells, line);
  const auto& named = columns_[Role::currency];
  const auto currency = lower_case(named.empty() ? numbers_.currency() : cells[named[0]]);
  if (!rates_.empty()) {
    const auto rate = rates_.find(currency);
    if (rate == rates_.end())
      parts_.file.reject(line, "--rates has no rate for " + in_quotes(currency));
    amount *= rate->second;
  } else if (first_currency_.empty()) {
    first_currency_ = currency;
  } else if (!currency.empty() && currency != first_currency_) {
    parts_.file.warn(
        "mixed_currencies",
        "amounts in several currencies are compared as they are; --rates FILE converts them");
  }
  if (!std::isfinite(amount)) reject(columns[0], cells[columns[0]], "is too large", line);
  return amount;
}

double PaymentReader::time_in(Cells cells, Index line) {
  const auto& columns = columns_[Role::time];
  // One step number may look like a date, as 20240314 does, so the model says which it is.
  if (!parts_.model.training().edges->dates) return number_in(columns[0], cells, line);
  std::string text(cells[columns[0]]);
  for (const Index column : std::span(columns).subspan(1)) (text += ' ') += cells[column];
  // A copy, so that a bad first row does not decide what the later ones must look like.
  auto reader = times_;
  double time = reader.read(text, {0, line});
  if (std::isnan(time)) reject(columns[0], text, reader.fault(text), line);
  const bool dated = reader.finish({&time, 1}, parts_.layout.names[columns[0]],
                                   parts_.layout.separator, parts_.file);
  parts_.file.report.dialect.clear();  // It would grow by a line for each row.
  if (!dated) reject(columns[0], text, "is not a date, while the model learnt from dates", line);
  times_ = std::move(reader);
  return time;
}

void PaymentReader::reject(Index column, std::string_view text, std::string_view fault,
                           Index line) const {
  const auto name = in_quotes(parts_.layout.names[column]);
  parts_.file.reject(line, text.empty() ? fmt::format("column {} is blank", name)
                                        : fmt::format("column {} holds {}, which {}", name,
                                                      in_quotes(text), fault));
}

}  // namespace graphad
