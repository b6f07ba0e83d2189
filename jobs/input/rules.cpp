#include "jobs/input/rules.hpp"

#include <fmt/core.h>

#include <limits>

#include "formats/read/text.hpp"
#include "formats/read/times.hpp"
#include "graph/payments_view.hpp"
#include "host/json.hpp"
#include "support/column_test.hpp"

namespace graphad {
namespace {

/// A column that a rule may test.
struct TestableColumn {
  std::string name;   ///< As the user may write it.
  std::string array;  ///< As the step knows it.
  TextView categories{};
};

std::vector<TestableColumn> testable_columns(const PaymentsView& payments, TextView ids,
                                             const FileReport& report) {
  std::vector<TestableColumn> columns;
  columns.reserve(payments.columns.size());
  for (const auto& column : payments.columns) {
    columns.push_back({column.name, "column." + column.name, column.categories});
  }
  const auto add_role = [&](const std::string& role, bool present, TextView categories = {}) {
    if (!present) return;
    for (const auto& [its_role, names] : report.roles) {
      if (its_role == role && names.size() == 1 && names[0] != role)
        columns.push_back({names[0], role, categories});
    }
    columns.push_back({role, role, categories});
  };
  add_role("source", true, ids);
  add_role("target", true, ids);
  add_role("amount", !payments.amount.empty());
  add_role("count", !payments.count.empty());
  add_role("currency", !payments.currency.empty(), payments.currencies);
  add_role("time", !payments.time.empty() && !payments.dated);
  return columns;
}

class RuleReader {
 public:
  RuleReader(InputFile& file, const Value& graph, const FileReport& report)
      : monitor_(file.monitor),
        payments_(PaymentsView::of(graph, graph.row_count())),
        columns_(testable_columns(payments_, graph.rows->ids, report)) {}

  void add(const Json& rule, const std::string& place) {
    require_keys(rule,
                 {"name", "where", "window", "aggregate", "direction", "threshold", "description"},
                 place);
    const std::string name(trimmed(require_text(rule.value("name", Json("")), place + "/name")));
    if (name.empty()) refuse_config(place, "needs a \"name\", which its alerts will carry");
    if (names_.view().find(name) >= 0)
      refuse_config(place + "/name", "an earlier rule has this name; give another");
    const auto tests = require_texts(rule.value("where", Json::array()), place + "/where");
    for (std::size_t i = 0; i < tests.size(); ++i) {
      add_test(tests[i],
               rule["where"].is_array() ? fmt::format("{}/where/{}", place, i) : place + "/where");
    }
    names_.push_back(name);

    const auto aggregate = choice(rule, "aggregate", {"count", "sum", "partners"}, place);
    if (aggregate == "sum" && payments_.amount.empty()) {
      refuse_config(place + "/aggregate",
                    "the input has no amounts to sum; name their column with --amount");
    }
    aggregates_.push_back(aggregate);
    directions_.push_back(choice(rule, "direction", {"either", "in", "out"}, place));
    windows_.push_back(window_of(rule, place + "/window"));
    if (!rule.contains("threshold") && (tests.empty() || rule.contains("aggregate"))) {
      refuse_config(
          place, "needs a \"threshold\": the least count, sum or number of partners that is a hit");
    }
    const auto threshold = rule.value("threshold", Json(1));
    if (!threshold.is_number() || threshold <= 0) {
      refuse_config(place + "/threshold", "must be a number above 0, without quotes");
    }
    thresholds_.push_back(threshold);
  }

  [[nodiscard]] Value value(const std::shared_ptr<const Rows>& rows) const {
    Value rules("rules", rows);
    rules.put_texts("name", names_);
    rules.put_texts("aggregate", aggregates_);
    rules.put_texts("direction", directions_);
    rules.put_vector("window", windows_);
    rules.put_vector("threshold", thresholds_);
    rules.put_texts("test", tests_);
    rules.put_texts("test.column", test_columns_);
    rules.put_vector("test.rule", test_rules_);
    return rules;
  }

 private:
  /// The first word is the default.
  static std::string choice(const Json& rule, const char* key,
                            const std::vector<std::string>& words, const std::string& place) {
    const auto at = fmt::format("{}/{}", place, key);
    auto word = require_text(rule.value(key, Json(words[0])), at);
    if (std::ranges::count(words, word) == 0) {
      refuse_config(at, fmt::format("{} is unknown; {}", in_quotes(word), suggest(word, words)));
    }
    return word;
  }

  [[nodiscard]] double window_of(const Json& rule, const std::string& place) const {
    if (!rule.contains("window")) return std::numeric_limits<double>::infinity();
    if (payments_.time.empty())
      refuse_config(place, "the input has no times; name their column with --time");
    const auto& window = rule["window"];
    return parse_duration(window.is_number() ? window.dump() : require_text(window, place),
                          payments_.dated, place);
  }

  static ColumnTest parse_test(const std::string& text, const std::string& place) try {
    return ColumnTest::parse(text);
  } catch (const Error& error) {
    refuse_config(place, error.what(), "bad_where");
  }

  void add_test(const std::string& text, const std::string& place) {
    const auto test = parse_test(text, place);
    std::vector<std::string> names(columns_.size());
    std::ranges::transform(columns_, names.begin(), &TestableColumn::name);
    const auto found = std::ranges::find(names, lower_case(test.column), lower_case);
    if (found == names.end()) {
      refuse_config(place,
                    fmt::format("the payments have no column {} that a rule can test; {}",
                                in_quotes(test.column), suggest(test.column, names)),
                    "no_such_column");
    }
    const auto& column = columns_[found - names.begin()];
    warn_of_absent_values(test, column, place);
    tests_.push_back(text);
    test_columns_.push_back(column.array);
    test_rules_.push_back(std::int32_t(names_.size()));
  }

  /// A misspelt value would silence its rule.
  void warn_of_absent_values(const ColumnTest& test, const TestableColumn& column,
                             const std::string& place) const {
    if (column.categories.empty()) return;
    std::vector<bool> seen(test.values.size());
    bool any_holds = false;
    for (Index i = 0; i < column.categories.size(); ++i) {
      any_holds = any_holds || test.holds(column.categories[i]);
      if (const int value = test.find(column.categories[i]); value >= 0) seen[value] = true;
    }
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (test.compares_size() ? any_holds : seen[i] || test.values[i].empty()) continue;
      monitor_.warn(
          "rule_value_absent",
          fmt::format("{}: no payment has {} {} in the column {}", place,
                      test.compares_size() ? "a number that passes the test against" : "the value",
                      in_quotes(test.values[i]), in_quotes(column.name)));
    }
  }

  Monitor& monitor_;
  PaymentsView payments_;
  std::vector<TestableColumn> columns_;
  Texts names_, aggregates_, directions_, tests_, test_columns_;
  std::vector<double> windows_, thresholds_;
  std::vector<std::int32_t> test_rules_;
};

}  // namespace

Value read_rules(InputFile& file, const Value& graph, const FileReport& payments) {
  const auto text = file.bytes.peek(largest_record);
  if (text.size() >= largest_record) file.refuse("too_large", 0, "rules are limited to 16 MiB");
  const auto document = parse_json(text, file.bytes.name());
  file.bytes.skip(text.size());
  file.report.format = "JSON";

  const bool wrapped = document.is_object() && document.contains("rules");
  const auto place = file.bytes.name() + (wrapped ? ": /rules" : ": ");
  if (wrapped) require_keys(document, {"rules", "description"}, file.bytes.name());
  const auto& rules = wrapped ? document["rules"] : document;
  if (!rules.is_array() || rules.empty()) {
    refuse_config(
        file.bytes.name(),
        R"(must be a list of rules, such as [{"name": "large", "where": "amount>=50000"}])");
  }
  RuleReader reader(file, graph, payments);
  for (const auto& rule : rules) reader.add(rule, fmt::format("{}/{}", place, file.report.rows++));
  return reader.value(graph.rows);
}

}  // namespace graphad
