#include "formats/read/payment_reader.hpp"

#include <fmt/core.h>

#include <ranges>

namespace graphad {
namespace {

constexpr std::array both_ends{Role::source, Role::target};

bool lists(const Names& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

/// False if some cell is no finite figure. `of_text` reads a cell of text.
template <class OfText>
bool add_plain_figures(const BatchColumn& cells, Index rows, Growing<double>& figures,
                       const OfText& of_text) {
  const auto add = [&](const auto& figure_at) {
    for (Index row = 0; double& figure : figures.extend(rows)) {
      figure = figure_at(row++);
      if (!std::isfinite(figure)) return false;
    }
    return true;
  };
  switch (cells.type) {
    case ColumnType::text:
      return add([&](Index row) { return of_text(cells.texts[row * cells.stride]); });
    case ColumnType::integer:
      return cells.nulls.empty() && add([&](Index row) { return double(cells.integers[row]); });
    case ColumnType::number:
    case ColumnType::time:
      return add([&](Index row) { return cells.numbers[row] + 0.0; });
    default:
      return false;
  }
}

}  // namespace

PaymentReader::PaymentReader(const Source& source, Schema schema, const GraphOptions& options,
                             Mode mode)
    : source_(source),
      file_(source.file),
      schema_(std::move(schema)),
      mode_(mode),
      filter_(options.where, source, schema_.decimal),
      notation_{NumberReader(schema_.decimal, mode == Mode::attributes),
                NumberReader(schema_.decimal, mode == Mode::attributes),
                TimeReader(schema_.time, schema_.decimal)},
      ends_are_cells_(!is_live() && columns(Role::source).size() == 1 &&
                      columns(Role::target).size() == 1 && schema_.columns.other_target < 0 &&
                      schema_.outside.empty()),
      may_be_plain_(ends_are_cells_ && filter_.empty() && schema_.flow == Flow::as_written &&
                    columns(Role::amount).size() <= 1 && columns(Role::time).size() <= 1 &&
                    columns(Role::side).empty() && columns(Role::count).empty() &&
                    columns(Role::direction).empty() && schema_.time.format.empty()),
      one_end_allowed_(options.one_ended && !columns(Role::amount).empty() &&
                       !columns(Role::time).empty()),
      // Between blanks, a line may end before its weight.
      amount_optional_(mode == Mode::attributes ||
                       (source.layout().separator == ' ' && !source.layout().has_header)) {
  for (const auto role : all_roles) {
    for (const Index column : columns(role)) {
      source.require_cells(column, fmt::format("the {}", role_names[std::size_t(role)]));
    }
  }
  for (const auto& id : schema_.outside) outside_.add(id);
  outside_found_.resize(outside_.size());
  if (outside_.size() > 0 && !one_end_allowed_) {
    file_.refuse("bad_arguments", 0,
                 "--outside needs payments with amounts and times; --ignore leaves ids out of any "
                 "graph");
  }
  // A file's ids get their prefixes once all the files are known.
  if (is_live() && (schema_.prefixes_if_shared || schema_.prefixes[0] == schema_.prefixes[1])) {
    schema_.prefixes = {};
  }
}

bool PaymentReader::read(const BatchRow& row, RowPayment& payment) {
  if (!filter_.keeps(row)) return false;
  if (is_live()) {
    auto before = notation_;
    if (read_roles(row, payment)) return true;
    notation_ = std::move(before);
  } else if (read_roles(row, payment)) {
    ++position_;
    return true;
  }
  notation_.amounts.forget_from(position_);
  notation_.counts.forget_from(position_);
  notation_.times.forget_from(position_);
  if (!fault_.empty()) file_.reject(row.line(), std::exchange(fault_, {}));
  return false;
}

[[gnu::always_inline]] inline bool PaymentReader::read_number(const BatchRow& row, Index column,
                                                              NumberReader& reader,
                                                              double& number) {
  const auto& cells = row.column(column);
  if (cells.holds_numbers()) {
    number = cells.number(row.index);
    return std::isfinite(number) || fail(column, row.text(column, buffer_), "is not a number");
  }
  const auto text = cells.text(row.index, buffer_);
  number = reader.read(text, {position_, row.line()});
  if (std::isnan(number)) return fail(column, text, reader.fault(text));
  if (is_live()) reader.finish({&number, 1}, source_.layout().separator, file_);
  return true;
}

inline bool PaymentReader::is_blank_cell(const BatchRow& row, Role end) {
  const auto& cells = row.column(columns(end)[0]);
  if (cells.type != ColumnType::category) return cells.is_null(row.index);
  // To look at the category of each row would cost a cache miss.
  auto& seen = dictionaries_[std::size_t(end)];
  if (seen.version != cells.dictionary) seen = {cells.dictionary, cells.categories.find("") >= 0};
  return seen.has_blank ? cells.is_null(row.index) : cells.codes[row.index] < 0;
}

bool PaymentReader::read_plain(const Batch& batch, EdgeList& edges) {
  const Index rows = batch.size();
  if (!may_be_plain_ || !batch.bad_rows.empty()) return false;
  for (const auto end : both_ends) {
    const auto& cells = batch.columns[columns(end)[0]];
    const auto has_none = [&](const auto& is_blank) {
      return std::ranges::none_of(std::views::iota(Index{0}, rows), is_blank);
    };
    if (cells.type == ColumnType::text
            ? !has_none([&](Index row) { return cells.texts[row * cells.stride].empty(); })
            : !has_none([&](Index row) { return is_blank_cell({batch, row}, end); })) {
      return false;
    }
  }
  const auto add_amounts = [&](Index column) {
    return batch.columns[column].type != ColumnType::time &&
           add_plain_figures(batch.columns[column], rows, edges.amount,
                             [&](auto text) { return notation_.amounts.short_decimal(text); });
  };
  const auto add_times = [&](Index column) {
    return add_plain_figures(batch.columns[column], rows, edges.time,
                             [&](auto text) { return notation_.times.usual_time(text); });
  };
  const Index amounts = edges.amount.size();
  const Index times = edges.time.size();
  if (std::ranges::all_of(columns(Role::amount), add_amounts) &&
      std::ranges::all_of(columns(Role::time), add_times)) {
    position_ += rows;
    return true;
  }
  edges.amount.resize(amounts);
  edges.time.resize(times);
  return false;
}

void PaymentReader::read_texts(const BatchRow& row, RowPayment& payment) {
  for (const Index column : columns(Role::currency)) {
    if (!row.is_null(column)) payment.currency = row.text(column, currency_);
  }
  if (!columns(Role::id).empty()) payment.id = row.text(columns(Role::id)[0], id_);
}

inline bool PaymentReader::read_ends(const BatchRow& row) {
  for (const auto end : both_ends) {
    if (!ends_are_cells_ && !name_party(row, end)) return false;
    const auto side = std::size_t(end);
    lacks_[side] = ends_are_cells_ ? is_blank_cell(row, end) : parties_[side].empty();
  }
  return (!lacks_[0] && !lacks_[1]) || may_lack_end(row);
}

inline bool PaymentReader::read_amount(const BatchRow& row, RowPayment& payment) {
  if (schema_.flow == Flow::by_column) return read_debit_and_credit(row, payment);
  double sum = 0;
  bool found = false;
  for (const Index column : columns(Role::amount)) {
    if (row.is_null(column)) continue;
    if (amount_optional_ && !row.column(column).holds_numbers()) {
      const auto text = row.text(column, buffer_);
      if (text.size() == 3 && lower_case(text) == "nan") continue;
    }
    double amount = 0;
    if (!read_number(row, column, notation_.amounts, amount)) return false;
    sum += amount;
    if (!std::isfinite(sum)) return fail(column, row.text(column, buffer_), "is too large");
    found = true;
  }
  if (!found && !amount_optional_) return fail(columns(Role::amount)[0], {}, {});
  without_amount_ += found ? 0 : 1;
  payment.amount = found ? sum : 1;
  if (found) payment.currency = notation_.amounts.currency();
  if (schema_.flow == Flow::by_sign) payment.turned = sum > 0;
  return true;
}

[[gnu::always_inline]] inline bool PaymentReader::read_time(const BatchRow& row, double& time) {
  const auto& parts = columns(Role::time);
  const auto& cells = row.column(parts[0]);
  const bool one_cell = parts.size() == 1;
  if (mode_ == Mode::live_steps) return read_number(row, parts[0], notation_.counts, time);
  if (one_cell && cells.type == ColumnType::time) {
    time = cells.numbers[row.index];
    return std::isfinite(time) || fail(parts[0], row.text(parts[0], buffer_), "is not a time");
  }
  if (one_cell && cells.holds_numbers() && schema_.time.format.empty()) {
    if (!read_number(row, parts[0], notation_.counts, time)) return false;
  } else {
    auto text = cells.text(row.index, buffer_);
    if (!one_cell) {
      const bool is_day = cells.type == ColumnType::time && text.ends_with(" 00:00:00");
      joined_ = is_day ? text.substr(0, text.find(' ')) : text;
      for (const Index part : std::span(parts).subspan(1))
        (joined_ += ' ') += row.text(part, buffer_);
      text = joined_;
    }
    time = notation_.times.read(text, {position_, row.line()});
    if (std::isnan(time)) return fail(parts[0], text, notation_.times.fault(text));
  }
  if (!is_live()) return true;
  const auto described = file_.report.dialect.size();
  const bool dated = notation_.times.finish({&time, 1}, schema_.names[parts[0]],
                                            source_.layout().separator, file_);
  file_.report.dialect.resize(described);
  return (dated && std::isfinite(time)) || fail(parts[0], row.text(parts[0], buffer_),
                                                "is not a date, while the model learnt from dates");
}

bool PaymentReader::read_roles(const BatchRow& row, RowPayment& payment) {
  payment.turned = false;
  payment.amount = payment.count = 1;
  payment.time = 0;
  payment.currency = payment.id = {};
  const auto has = [&](Role role) { return !columns(role).empty(); };
  if (!read_ends(row) || (has(Role::side) && !read_side(row, payment)) ||
      (has(Role::amount) && !read_amount(row, payment)) ||
      (has(Role::time) && !read_time(row, payment.time)) ||
      (has(Role::count) && !read_count(row, payment.count))) {
    return false;
  }
  if (!ends_are_cells_) {
    payment.payer = parties_[payment.turned ? 1 : 0];
    payment.payee = parties_[payment.turned ? 0 : 1];
  }
  if (is_live() && schema_.flow != Flow::as_written) payment.amount = std::abs(payment.amount);
  read_texts(row, payment);
  for (const Index column : columns(Role::direction)) {
    ++(is_in("undirected false", lower_case(row.text(column, buffer_))) ? undirected_ : directed_);
  }
  if (lacks_[0] || lacks_[1]) count_one_end(row.line());
  return true;
}

bool PaymentReader::name_party(const BatchRow& row, Role end) {
  auto& party = parties_[std::size_t(end)];
  party.clear();
  std::span parts = columns(end);
  const auto& stand_in = schema_.columns.other_target;
  if (end == Role::target && stand_in >= 0 && row.is_null(parts[0])) parts = {&stand_in, 1};
  // Of a bank and an account, the account is last, and without it there is no party.
  if (row.is_null(parts.back())) return true;
  for (const Index part : parts) {
    if (row.is_null(part)) return fail(part, {}, {});
  }
  row.append_id(party, parts);
  const auto outside =
      outside_.size() == 0
          ? -1
          : std::max(outside_.find(party), outside_.find(row.text(parts.back(), buffer_)));
  if (outside >= 0) {
    outside_found_[outside] = true;
    party.clear();
  } else if (is_live()) {
    party.insert(0, schema_.prefixes[std::size_t(end)]);
  }
  return true;
}

bool PaymentReader::may_lack_end(const BatchRow& row) {
  const auto is_blank = [&](Role role) { return row.is_null(columns(role).back()); };
  const bool may_be_payment = one_end_allowed_ && lacks_[0] != lacks_[1];
  // A firm may be called Total, but totals have no time.
  if ((!may_be_payment || is_blank(Role::time)) && totals_column(row) >= 0) {
    count_totals(file_, row.line());
    return false;
  }
  if (may_be_payment) return true;
  if (one_end_allowed_ && !(is_blank(Role::source) && is_blank(Role::target))) {
    file_.tally("outside_to_outside", "left out a payment whose two ends are outside", row.line());
  } else if (one_end_allowed_) {
    fault_ = fmt::format("columns {} and {} are both blank, so the payment has no account",
                         names_of(Role::source), names_of(Role::target));
  } else {
    const auto end = lacks_[0] ? Role::source : Role::target;
    fault_ = fmt::format("column {} is blank, so the edge has no {}", names_of(end),
                         role_names[std::size_t(end)]);
  }
  return false;
}

bool PaymentReader::read_side(const BatchRow& row, RowPayment& payment) {
  const Index column = columns(Role::side)[0];
  const auto text = row.text(column, buffer_);
  const auto word = lower_case(text);
  if (schema_.flow == Flow::as_written && lists(schema_.words_out, word)) {
    file_.tally("removals_skipped", "left out a row that removes an edge", row.line());
    return false;
  }
  if (schema_.flow != Flow::by_side) return true;
  payment.turned = lists(schema_.words_in, word);
  return payment.turned || lists(schema_.words_out, word) ||
         fail(column, text, "says neither debit nor credit");
}

bool PaymentReader::read_debit_and_credit(const BatchRow& row, RowPayment& payment) {
  const auto& pair = columns(Role::amount);
  std::array<double, 2> figures{};
  std::array<bool, 2> blank{};
  for (std::size_t i = 0; i < 2; ++i) {
    // Statements mark the column that does not apply with a dash.
    blank[i] = row.is_null(pair[i]) ||
               (!row.column(pair[i]).holds_numbers() && means_missing(row.text(pair[i], buffer_)));
    if (blank[i]) continue;
    if (!read_number(row, pair[i], notation_.amounts, figures[i])) return false;
    if (figures[i] != 0) payment.currency = notation_.amounts.currency();
  }
  if (blank[0] && blank[1]) return fail(pair[0], {}, {});
  const auto [out, in] = figures;
  payment.turned = std::abs(in) > std::abs(out);
  // A figure that stands alone keeps its sign for now, so that its decimal mark can be corrected.
  payment.amount = out == 0 || in == 0 ? out + in : std::abs(in) - std::abs(out);
  if (out == 0 || in == 0 || notation_.amounts.knows_mark()) return true;
  return std::ranges::all_of(pair, [&](Index column) {
    const auto text = row.text(column, buffer_);
    return row.column(column).holds_numbers() || text.find_first_of(".,") == text.npos ||
           fail(column, text, "could have either decimal mark (see --decimal)");
  });
}

bool PaymentReader::read_count(const BatchRow& row, double& count) {
  const Index column = columns(Role::count)[0];
  if (amount_optional_ && row.is_null(column)) return true;
  return read_number(row, column, notation_.counts, count) &&
         (count >= 0 || fail(column, row.text(column, buffer_), "is negative"));
}

[[gnu::cold]] bool PaymentReader::fail(Index column, std::string_view text,
                                       std::string_view fault) {
  const auto name = in_quotes(schema_.names[column]);
  fault_ = text.empty() ? fmt::format("column {} is blank", name)
                        : fmt::format("column {} holds {}, which {}", name, in_quotes(text), fault);
  return false;
}

std::string PaymentReader::names_of(Role role) const {
  return in_quotes(schema_.names[columns(role).back()]);
}

void PaymentReader::count_one_end(Index line) {
  const auto end = lacks_[0] ? Role::source : Role::target;
  auto& seen = one_ended_[std::size_t(end)];
  if (seen.count++ > 0) return;
  seen.first_line = line;
  if (is_live()) warn_of_one_end(end, "some payments");
}

void PaymentReader::warn_of_one_end(Role end, std::string_view payments) const {
  file_.warn(
      "one_ended",
      fmt::format("column {} is blank{} in {}, first on line {}; such money is from or to "
                  "outside, as cash is, and counts in its account's figures but not as a link",
                  names_of(end), schema_.outside.empty() ? "" : " or an --outside id", payments,
                  one_ended_[std::size_t(end)].first_line));
}

void PaymentReader::finish(EdgeList& edges) {
  const char separator = source_.layout().separator;
  if (without_amount_ >= edges.size() && edges.size() > 0 && amount_optional_) {
    edges.amount = {};
    schema_.columns[Role::amount].clear();
  } else if (without_amount_ > 0) {
    file_.warn("weights_missing",
               fmt::format("took 1 for {} with no {}", counted(without_amount_, "edge"),
                           names_of(Role::amount)));
  }
  notation_.amounts.finish(edges.amount.span(), separator, file_);
  notation_.counts.finish(edges.count.span(), separator, file_);
  if (schema_.flow != Flow::as_written) {
    for (double& amount : edges.amount.span()) amount = std::abs(amount);
  }
  if (const auto& time = columns(Role::time); !edges.time.empty()) {
    edges.dated =
        (time.size() == 1 && source_.types()[time[0]] == ColumnType::time) ||
        notation_.times.finish(edges.time.span(), schema_.names[time[0]], separator, file_);
  }
  if (schema_.directed) edges.directed = schema_.directed;
  settle_direction(edges, directed_, undirected_, file_);
  edges.filtered = filter_.finish();
  report(edges);
  schema_.decimal = notation_.amounts.mark();
  schema_.time = notation_.times.notation();
  file_.report.schema = edges.schema = std::make_shared<Schema>(schema_);
}

void PaymentReader::report(const EdgeList& edges) {
  for (const auto end : both_ends) {
    const Index count = one_ended_[std::size_t(end)].count;
    if (count > 0) warn_of_one_end(end, counted(count, "payment"));
  }
  Names absent;
  for (Index i = 0; i < outside_.size(); ++i) {
    if (!outside_found_[i]) absent.emplace_back(outside_[i]);
  }
  if (!absent.empty()) {
    file_.warn("outside_unmatched",
               fmt::format("--outside: no payer or payee is {}; ids must match letter for letter",
                           in_quotes(absent)));
  }
  file_.report.rows = edges.size();
  if (const auto known = schema_.columns.layout; !known.empty())
    file_.report.dialect.emplace_back("layout", known);
  for (const auto role : all_roles) {
    if (columns(role).empty()) continue;
    auto& names = file_.report.roles.emplace_back(role_names[std::size_t(role)], Names{}).second;
    for (const Index column : columns(role)) names.push_back(schema_.names[column]);
  }
}

}  // namespace graphad
