#include <fmt/core.h>

#include "formats/read/dates.hpp"
#include "formats/sniff/repeats.hpp"
#include "formats/sniff/vocabulary.hpp"
#include "formats/sniff/warnings.hpp"
#include "support/time_bulk.hpp"

namespace graphad {
namespace {

constexpr std::string_view status_words =
    "status state result outcome response resp sts estado statut";
constexpr std::string_view success_words =
    "success successful succeeded approved authorized authorised receipt txreceipt";
constexpr std::string_view failure_words =
    "failed fail failure declined decline denied rejected reject rjct refused reverted reversed "
    "cancelled canceled voided void error errors err errcode iserror returned expired aborted "
    "unsuccessful insufficient rechazada rechazado rejeté abgelehnt storniert";
constexpr std::string_view telling_words =
    "laundering sar chargeback suspicious illicit phishing mule scam "
    "typology verdict";

bool mentions(std::string_view text, std::string_view words) {
  return std::ranges::any_of(terms_of(text), [&](const auto& term) { return is_in(words, term); });
}

std::string place_of(const EdgeList& edges, Index payment) {
  const auto origin = edges.origins.of_payment(payment);
  return fmt::format("{}:{}", origin.file == "-" ? "standard input" : origin.file, origin.line);
}

/// The name of the first column in this role; empty if there is none.
std::string column_in(Role role, const EdgeList& edges) {
  if (!edges.schema || edges.schema->columns[role].empty()) return {};
  return edges.schema->names[edges.schema->columns[role][0]];
}

std::vector<Index> rows_by_value(const CodedColumn& column) {
  std::vector<Index> rows(column.values.size());
  for (const auto code : column.codes.span()) {
    if (code >= 0) ++rows[code];
  }
  return rows;
}

/// The rows that a column marks as failed.
struct Failures {
  Index rows = 0;
  std::string example{};
  std::string test{};  ///< What follows the column's name in a --where that leaves them out.
};

Failures failures_in(const TableColumn& column, bool of_chain) {
  const bool of_errors = mentions(column.name, failure_words) ||
                         is_in("returncode returnreason returnreasoncode", plain_name(column.name));
  const bool of_success = mentions(column.name, success_words);
  const bool of_status = mentions(column.name, status_words);
  if (!of_errors && !of_success && !of_status) return {};
  if (column.kind == TableColumn::Kind::numbers) {
    // A blockchain's status is 1 or 0; elsewhere 0 may as well mean that all went well.
    const auto numbers = column.numbers.span();
    const bool truths = std::ranges::none_of(numbers, [](double n) { return n < 0 || n > 1; });
    if (!truths || (!of_errors && !of_success && !of_chain)) return {};
    const char* failed = of_errors ? "1" : "0";
    return {std::ranges::count(numbers, of_errors ? 1.0 : 0.0), failed,
            fmt::format("!={}", failed)};
  }
  Failures found;
  const auto rows = rows_by_value(column.categories);
  const auto& values = column.categories.values;
  // Card and payment networks answer 00 for success, and any other code for a failure.
  const bool by_code = mentions(column.name, "response resp") && values.find("00") >= 0;
  bool by_blank = of_errors;  // A column of errors is blank where there is none.
  for (Index code = 0; code < values.size(); ++code) {
    const auto word = lower_case(values[code]);
    const bool no = is_in("false no n f 0", word);
    const bool no_error = no || is_in("00 000 none ok", word) || is_in(success_words, word);
    by_blank = by_blank && !no_error;
    const bool failed =
        of_errors || by_code ? !no_error : (of_success && no) || mentions(word, failure_words);
    if (rows[code] == 0 || !failed) continue;
    if (found.rows == 0) found.example = values[code];
    found.test.append(found.rows == 0 ? "!=" : ",").append(values[code]);
    found.rows += rows[code];
  }
  if (by_blank) found.test = "=";
  return found;
}

void warn_of_failed_payments(const EdgeList& edges, Monitor& monitor) {
  const bool of_chain = edges.ids.size() > 0 && is_hexadecimal_id(edges.ids[0]);
  for (const auto& column : edges.columns) {
    const auto found = failures_in(column, of_chain);
    if (found.rows == 0) continue;
    const auto remedy =
        2 * found.rows <= edges.size()
            ? fmt::format("--where {} leaves them out", in_quotes(column.name + found.test, 400))
            : "these are most of the rows, so check what was exported";
    return monitor.warn(
        "failed_payments",
        fmt::format(
            "counted as money moved {} of {} that column {} marks as failed, as with {}; {}",
            found.rows, counted(edges.size(), "payment"), in_quotes(column.name),
            in_quotes(found.example), remedy));
  }
}

/// Most exports number their payments in order, and then no id can repeat.
bool ids_ascend(const EdgeOrigins& origins) {
  std::string_view before;
  for (Index payment = 0; payment < origins.payments(); ++payment) {
    const auto id = origins.of_payment(payment).id;
    if (std::pair(id.size(), id) <= std::pair(before.size(), before)) return false;
    before = id;
  }
  return true;
}

void warn_of_repeated_ids(const EdgeList& edges, Monitor& monitor) {
  if (!edges.origins.has_ids() || ids_ascend(edges.origins)) return;
  struct Repeats {
    Index count = 0, first = 0, later = 0;
  };
  Repeats copies;
  Repeats others;
  const auto id_of = [&](Index payment) { return edges.origins.of_payment(payment).id; };
  for_each_repeat(edges.size(), id_of, [&](Index first, Index later) {
    const auto same = [&](const auto& values) {
      return values.empty() || values[first] == values[later];
    };
    auto& repeats =
        same(edges.source) && same(edges.target) && same(edges.amount) && same(edges.time) ? copies
                                                                                           : others;
    if (repeats.count++ == 0) repeats = {1, first, later};
  });
  const auto warn = [&](const Repeats& repeats, const char* what, const char* remedy) {
    if (repeats.count == 0) return;
    monitor.warn(
        "payment_id_repeated",
        fmt::format("{} {}, such as {} at {} and {}; {}", counted(repeats.count, "payment"), what,
                    in_quotes(id_of(repeats.first)), place_of(edges, repeats.first),
                    place_of(edges, repeats.later), remedy));
  };
  warn(copies, "counted again under the same id",
       "remove the copies, or export periods that do not overlap");
  warn(others, "with the id of a different one",
       "if the column is not of ids, pass --edge-id COLUMN or --edge-id none");
}

void warn_of_mixed_currencies(const EdgeList& edges, Monitor& monitor) {
  if (edges.amount.empty() || edges.currency.values.size() < 2) return;
  const auto rows = rows_by_value(edges.currency);
  IdTable seen;
  Names names;
  std::vector<Index> payments;
  for (Index code = 0; code < std::ssize(rows); ++code) {
    if (rows[code] == 0) continue;
    const auto name = edges.currency.values[code];
    const auto number = seen.add(lower_case(name));
    if (number == std::ssize(names)) names.emplace_back(name);
    payments.resize(names.size());
    payments[number] += rows[code];
  }
  if (names.size() < 2) return;
  const auto column = column_in(Role::currency, edges);
  const auto commonest = std::ranges::max_element(payments) - payments.begin();
  const bool is_most = !column.empty() && 2 * payments[commonest] > edges.size();
  monitor.warn(
      "mixed_currencies",
      fmt::format(
          "amounts in {} currencies ({}){} are compared as they are; --rates FILE converts them{}",
          names.size(), in_quotes(names), column.empty() ? "" : " of column " + in_quotes(column),
          is_most ? fmt::format(", or --where {} keeps {} of the {}",
                                in_quotes(fmt::format("{}={}", column, names[commonest]), 400),
                                payments[commonest], counted(edges.size(), "payment"))
                  : ""));
}

void warn_of_negative_amounts(const EdgeList& edges, Monitor& monitor) {
  const auto amounts = edges.amount.span();
  const auto is_negative = [](double amount) { return amount < 0; };
  const auto count = std::ranges::count_if(amounts, is_negative);
  if (count == 0) return;
  const auto first = std::ranges::find_if(amounts, is_negative) - amounts.begin();
  const auto column = column_in(Role::amount, edges);
  const bool of_account = !column.empty() &&
                          end_name_of(column_in(Role::source, edges)).party != Party::sender &&
                          end_name_of(column_in(Role::target, edges)).party != Party::merchant;
  monitor.warn(
      "negative_amounts",
      fmt::format(
          "kept {} with a negative amount, such as {} at {}{}", counted(count, "edge"),
          amounts[first], place_of(edges, first),
          of_account
              ? fmt::format("; if this is a statement, with money out below 0, pass --side {}",
                            in_quotes(column))
              : ""));
}

void warn_of_far_off_times(const EdgeList& edges, Monitor& monitor) {
  const auto times = edges.time.span();
  const auto bulk = bulk_of_times(times, edges.dated);
  const auto is_far_off = [&](double time) { return !bulk.holds(time); };
  const auto count = std::ranges::count_if(times, is_far_off);
  if (count == 0) return;
  double earliest = HUGE_VAL;
  double latest = -HUGE_VAL;
  for (const double time : times) {
    if (is_far_off(time)) continue;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
  }
  const auto shown = [&](double time) {
    return edges.dated ? iso_time(time).substr(0, 10) : fmt::format("{}", time);
  };
  const auto first = std::ranges::find_if(times, is_far_off) - times.begin();
  monitor.warn("far_off_times",
               fmt::format("kept {} with a time far from the rest, such as {} at {}, and took the "
                           "period to be {} to {}; mend the times{}",
                           counted(count, "payment"), shown(times[first]), place_of(edges, first),
                           shown(earliest), shown(latest),
                           4 * count <= edges.size()
                               ? fmt::format(", or leave them out with --since {} --until {}",
                                             shown(earliest), shown(latest))
                               : ""));
}

/// Kinds of payment such as TRANSFER_IN and TRANSFER_OUT, which give the side among other things.
void warn_of_incoming_kinds(const TableColumn& column, std::span<const Index> rows,
                            const std::string& account, Monitor& monitor) {
  Index in = 0;
  bool any_out = false;
  std::string_view example;
  for (Index code = 0; code < std::ssize(rows); ++code) {
    const auto kind = column.categories.values[code];
    if (rows[code] == 0 || terms_of(kind).size() < 2) continue;
    any_out = any_out || mentions(kind, "out outgoing outbound outward sent withdrawal debit dr");
    if (!mentions(kind, "in incoming inbound inward received deposit credit cr") ||
        mentions(kind, "card store app person"))
      continue;
    if (in == 0) example = kind;
    in += rows[code];
  }
  if (in == 0 || !any_out) return;
  monitor.warn(
      "side_unused",
      fmt::format("read every row as paid by {}, although column {} marks {} as coming in, "
                  "as with {}; if this is a statement, name the column's words as words_in "
                  "and words_out in a --schema file",
                  in_quotes(account), in_quotes(column.name), counted(in, "payment"),
                  in_quotes(example)));
}

/// The further column that names the bank of this end, as "From Sort Code" does; else null.
const TableColumn* bank_column_of(Role end, const EdgeList& edges) {
  const auto party = end_name_of(column_in(end, edges));
  if (party.noun.empty() || edges.schema->columns[end].size() > 1) return nullptr;
  const auto found = std::ranges::find_if(edges.columns, [&](const TableColumn& column) {
    const auto terms = terms_of(column.name);
    const auto is_idle = [&](const auto& term) {
      return term == party.noun || is_in("bank sort routing bsb code id number no", term);
    };
    return mentions(column.name, party.noun) && mentions(column.name, "bank sort routing bsb") &&
           std::ranges::all_of(terms, is_idle);
  });
  return found == edges.columns.end() ? nullptr : &*found;
}

void warn_of_numbers_at_two_banks(const EdgeList& edges, Monitor& monitor) {
  if (!edges.schema || !edges.entry.empty()) return;
  const std::array banks{bank_column_of(Role::source, edges), bank_column_of(Role::target, edges)};
  if (banks[0] == nullptr || banks[1] == nullptr) return;
  std::vector<bool> shared(edges.ids.size());
  for (const auto& [bank, ends] : {std::pair(banks[0], &edges.source), {banks[1], &edges.target}}) {
    const auto& codes = bank->categories.codes;
    std::vector<double> bank_of(edges.ids.size(), no_number);
    for (Index edge = 0; edge < edges.size(); ++edge) {
      const auto account = (*ends)[edge];
      const double its = edge < codes.size() && codes[edge] >= 0 ? codes[edge] : bank->number(edge);
      if (account == EdgeList::outside || std::isnan(its)) continue;
      const double before = std::exchange(bank_of[account], its);
      if (!std::isnan(before) && before != its) shared[account] = true;
    }
  }
  const auto first = std::find(shared.begin(), shared.end(), true);
  if (first == shared.end()) return;
  monitor.warn(
      "banks_share_ids",
      fmt::format("took {} at more than one bank for one account each, such as {}; if they differ, "
                  "pass --source {} --source {} --target {} --target {}",
                  counted(std::count(first, shared.end(), true), "number"),
                  in_quotes(edges.ids[first - shared.begin()]), in_quotes(banks[0]->name),
                  in_quotes(column_in(Role::source, edges)), in_quotes(banks[1]->name),
                  in_quotes(column_in(Role::target, edges))));
}

}  // namespace

void warn_of_odd_payments(const EdgeList& edges, Monitor& monitor) {
  if (edges.has_payments()) {
    warn_of_failed_payments(edges, monitor);
    warn_of_repeated_ids(edges, monitor);
    warn_of_numbers_at_two_banks(edges, monitor);
  }
  warn_of_mixed_currencies(edges, monitor);
  warn_of_negative_amounts(edges, monitor);
  warn_of_far_off_times(edges, monitor);
}

void warn_of_unused_side(const EdgeList& edges, Monitor& monitor) {
  if (!edges.schema || edges.schema->flow != Flow::as_written) return;
  const auto account = column_in(Role::source, edges);
  if (end_name_of(account).party != Party::holder) return;
  const auto words_in = side_words(BookSide::in);
  const auto words_out = side_words(BookSide::out);
  for (const auto& column : edges.columns) {
    const auto& values = column.categories.values;
    if (values.size() > 64 || fit_of_name(Role::side, column.name) < name_fit::none) continue;
    const auto rows = rows_by_value(column.categories);
    Index in = 0;
    Index out = 0;
    for (Index code = 0; code < values.size(); ++code) {
      in += rows[code] * std::ranges::count(words_in, lower_case(values[code]));
      out += rows[code] * std::ranges::count(words_out, lower_case(values[code]));
    }
    if (in == 0 || out == 0 || in + out < edges.size()) {
      if (in == 0 || out == 0) warn_of_incoming_kinds(column, rows, account, monitor);
      continue;
    }
    monitor.warn("side_unused",
                 fmt::format("read every row as paid by {0}, although column {1} marks {2} as "
                             "coming in; if this is a statement, pass --side {1}",
                             in_quotes(account), in_quotes(column.name), counted(in, "payment")));
  }
}

void warn_of_telling_names(std::span<const TableColumn> columns, const Names& kept,
                           Monitor& monitor) {
  Names telling;
  for (const auto& column : columns) {
    const auto name = lower_case(column.name);
    // One that is plainly named as a label is left out anyway.
    if (is_label_name(column.name) || std::ranges::count(kept, name, lower_case) > 0) continue;
    if (name.find("fraud") != std::string::npos || mentions(column.name, telling_words)) {
      telling.push_back(column.name);
    }
  }
  if (telling.empty()) return;
  monitor.warn("column_may_leak", fmt::format("kept {} whose name sounds like the label: {}; if it "
                                              "is filled in after a verdict, pass --drop {}",
                                              counted(std::ssize(telling), "column"),
                                              in_quotes(telling), in_quotes(telling[0])));
}

}  // namespace graphad
