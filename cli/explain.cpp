// What `explain` found, for a person.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

constexpr std::size_t rows_of_a_section = 10;
constexpr std::size_t payments_shown = 20;

std::string with_commas(std::string digits) {
  const auto point = Index(std::min(digits.find('.'), digits.size()));
  for (Index comma = point - 3; comma > Index(digits.starts_with('-')); comma -= 3)
    digits.insert(comma, ",");
  return digits;
}

/// Blank if there is no such member.
std::string words_at(const Json& object, const char* key) {
  const auto cell = object.value(key, Json());
  if (cell.is_string()) return cell;
  if (cell.is_number_float()) return fmt::format("{:.10g}", cell.get<double>());
  return cell.is_null() ? "" : cell.dump();
}

std::string count_at(const Json& object, const char* key) {
  return with_commas(words_at(object, key));
}

std::string money_at(const Json& object, const std::string& key) {
  if (!object.contains(key)) return "";
  const double amount = object[key];
  const bool in_cents = std::abs(amount) < 1e15 && (std::abs(amount) >= 0.1 || amount == 0);
  const auto currency = words_at(object, "currency");
  return (in_cents ? with_commas(fmt::format("{:.2f}", amount)) : fmt::format("{:.4g}", amount)) +
         (currency.empty() ? "" : " " + currency);
}

/// Such as "2024-03-14 10:20:30".
std::string time_at(const Json& object, const char* key) {
  auto text = words_at(object, key);
  std::ranges::replace(text, 'T', ' ');
  if (text.ends_with('Z')) text.pop_back();
  return text;
}

std::string account_at(const Json& object, const char* key) {
  return object[key].is_null() ? "(outside)" : words_at(object, key);
}

/// `side` is "paid" or "received".
std::string flow_words(const Json& flows, const std::string& side) {
  if (flows[side] == 0) return "";
  const auto amount = money_at(flows, "amount_" + side);
  return fmt::format("{}{} payment{}", amount.empty() ? "" : amount + " in ",
                     count_at(flows, side.c_str()), flows[side] == 1 ? "" : "s");
}

std::string some_of(const Json& names, std::size_t all) {
  const auto named = names.get<std::vector<std::string>>();
  return fmt::format("{}{}", fmt::join(named, ", "),
                     all > named.size() ? fmt::format(" and {} more", all - named.size()) : "");
}

/// The first line is the header. Columns that are blank below it are left out.
void print_section(const std::string& title, Lines lines, std::size_t all) {
  if (lines.size() < 2) return;
  for (auto column = std::ssize(lines[0]) - 1; column >= 0; --column) {
    const auto is_blank = [&](const auto& line) { return line[column].empty(); };
    if (!std::all_of(lines.begin() + 1, lines.end(), is_blank)) continue;
    for (auto& line : lines) line.erase(line.begin() + column);
  }
  const auto part = all >= lines.size() ? fmt::format(" ({} of {})", lines.size() - 1,
                                                      with_commas(std::to_string(all)))
                                        : "";
  print(fmt::format("\n{}{}\n{}", title, part, table_of(lines, terminal_width())));
}

/// `all` is how many there are, if the list is only a part.
void print_list(const std::string& title, const Json& items, std::vector<std::string> header,
                const std::function<std::vector<std::string>(const Json&)>& cells_of,
                std::size_t all = 0) {
  Lines lines{std::move(header)};
  for (const auto& item : items) {
    if (lines.size() <= rows_of_a_section) lines.push_back(cells_of(item));
  }
  print_section(title, std::move(lines), std::max(all, items.size()));
}

void print_heading(const Json& found) {
  Lines lines{{words_at(found, "kind"), words_at(found, "id")}};
  const auto add = [&](const std::string& term, const std::string& words) {
    if (!words.empty()) lines.push_back({term, words});
  };
  if (found.value("rank", Json()).is_number()) {
    add("rank", fmt::format("{} of {} {}", count_at(found, "rank"),
                            count_at(found["ranked"], "rows"), words_at(found["ranked"], "kind")));
  }
  if (found.value("score", Json()).is_number())
    add("score", fmt::format("{:.4g}", found["score"].get<double>()));
  for (const char* key : {"verdict", "reason"}) add(key, words_at(found, key));
  for (const char* key : {"columns", "customer"}) {
    const auto cells = found.value(key, Json::object());
    for (const auto& cell : cells.items()) add(cell.key(), words_at(cells, cell.key().c_str()));
  }
  for (const auto& owner : found.value("owners", Json::array())) {
    add("owner", words_at(owner, "id"));
    add("also holds", some_of(owner["others"], owner["accounts"].get<std::size_t>() - 1));
  }
  if (found.contains("activity")) {
    for (const char* side : {"received", "paid"}) {
      for (const auto& flows :
           found["activity"].value("currencies", Json::array({found["activity"]})))
        add(side, flow_words(flows, side));
    }
  }
  add("most like it", some_of(found.value("peers", Json::array()), 0));
  print(table_of(lines, terminal_width()));
}

/// The largest, in time order.
void print_payments(const Json& found) {
  const auto payments = found.value("payments", Json::array());
  std::vector<std::size_t> places(payments.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = i;
  std::ranges::stable_sort(places, std::greater{},
                           [&](auto i) { return std::abs(payments[i].value("amount", 0.0)); });
  places.resize(std::min(places.size(), payments_shown));
  std::ranges::sort(places);

  Lines lines{{"time", "from", "to", "amount", "file", "line", "id", "details"}};
  for (const auto place : places) {
    const auto& payment = payments[place];
    std::vector<std::string> details;
    const auto columns = payment.value("columns", Json::object());
    for (const auto& cell : columns.items()) {
      if (cell.value().is_null()) continue;
      details.push_back(fmt::format("{}={}", cell.key(), words_at(columns, cell.key().c_str())));
    }
    lines.push_back({time_at(payment, "time"), account_at(payment, "source"),
                     account_at(payment, "target"), money_at(payment, "amount"),
                     words_at(payment, "file"), words_at(payment, "line"),
                     words_at(payment, "transaction"), fmt::format("{}", fmt::join(details, " "))});
  }
  const auto all = found.value("/activity/payments"_json_pointer, payments.size());
  print_section(all > places.size() ? "Largest payments" : "Payments", std::move(lines), all);
}

}  // namespace

void show_explanation(const Invocation& invocation, const Result& result) {
  if (invocation.own.contains("json")) return print(result.summary());
  const auto report = invocation.options.find("report");
  if (report != invocation.options.end() && report->second == "-") return;
  const auto found = Json::parse(result.summary());
  const auto list = [&](const char* key) { return found.value(key, Json::array()); };
  using Cells = std::vector<std::string>;

  print_heading(found);
  print_list("Against what is typical", list("views"), {"view", "higher than", "figure"},
             [](const Json& view) {
               return Cells{view["name"], fmt::format("{:.1f}%", 100 * view["above"].get<double>()),
                            view["words"]};
             });
  print_list(
      "Counterparties", list("counterparties"),
      {"id", "received from", "paid to", "rank", "verdict"},
      [](const Json& other) {
        return Cells{account_at(other, "id"), flow_words(other, "received"),
                     flow_words(other, "paid"), count_at(other, "rank"),
                     words_at(other, "verdict")};
      },
      found.value("/activity/counterparties"_json_pointer, std::size_t{0}));
  print_list(
      "Links", list("links"), {"kind", "key", "also held by"},
      [](const Json& link) {
        return Cells{link["kind"], link["key"],
                     some_of(link["others"], link["holders"].get<std::size_t>() - 1)};
      },
      found.value("keys", std::size_t{0}));
  print_list("Patterns", list("patterns"), {"pattern", "kind", "accounts", "amount", "from", "to"},
             [](const Json& pattern) {
               return Cells{pattern.contains("nearby") ? "" : words_at(pattern, "number"),
                            pattern["kind"],
                            (pattern["is_excerpt"] == true ? "at least " : "") +
                                count_at(pattern, "accounts"),
                            money_at(pattern, "amount"),
                            time_at(pattern, "first"),
                            time_at(pattern, "last")};
             });
  print_payments(found);

  Lines history{{"time", "event", "verdict", "reviewer", "note"}};
  for (const auto& event : list("history")) {
    history.push_back({time_at(event, "time"), event["event"], event["verdict"], event["reviewer"],
                       event["note"]});
  }
  print_section("History", std::move(history), 0);
}

}  // namespace graphad::cli
