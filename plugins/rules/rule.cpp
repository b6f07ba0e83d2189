#include "plugins/rules/rule.hpp"

#include <fmt/core.h>

#include <numeric>

namespace graphad::rules {
namespace {

PaymentsView::Column column_named(const std::string& name, const PaymentsView& payments,
                                  TextView account_ids) {
  if (name == "source") return {name, payments.source, account_ids};
  if (name == "target") return {name, payments.target, account_ids};
  if (name == "currency") return {name, payments.currency, payments.currencies};
  if (name == "amount") return {.name = name, .numbers = payments.amount};
  if (name == "count") return {.name = name, .numbers = payments.count};
  if (name == "time") return {.name = name, .numbers = payments.time};
  const auto further = std::ranges::find(
      payments.columns, name, [](const auto& column) { return "column." + column.name; });
  return further == payments.columns.end() ? PaymentsView::Column{name} : *further;
}

}  // namespace

std::vector<Rule> rules_of(const Arrays& value) {
  const auto names = value.texts("name");
  const auto aggregates = value.texts("aggregate", names.size());
  const auto directions = value.texts("direction", names.size());
  std::vector<Rule> rules(names.size());
  for (Index i = 0; i < names.size(); ++i) {
    rules[i] = {.name = names[i],
                .aggregate = aggregates[i] == "sum"        ? Aggregate::sum
                             : aggregates[i] == "partners" ? Aggregate::partners
                                                           : Aggregate::count,
                .in = directions[i] != "out",
                .out = directions[i] != "in",
                .window = value.vector("window", names.size())[i],
                .threshold = value.vector("threshold", names.size())[i]};
  }
  const auto tests = value.texts("test");
  const auto columns = value.texts("test.column", tests.size());
  const auto owners = value.vector<std::int32_t>("test.rule", tests.size());
  for (Index i = 0; i < tests.size(); ++i) {
    rules.at(owners[i]).tests.emplace_back(ColumnTest::parse(tests[i])).column = columns[i];
  }
  return rules;
}

std::vector<std::int32_t> payments_passing(const Rule& rule, const PaymentsView& payments,
                                           TextView account_ids) {
  std::vector<std::int32_t> passing(payments.size());
  std::iota(passing.begin(), passing.end(), 0);
  if (passing.empty()) return passing;
  for (const auto& test : rule.tests) {
    const auto column = column_named(test.column, payments, account_ids);
    if (!column.numbers.empty()) {
      std::erase_if(passing, [&](auto payment) { return !test.holds(column.numbers[payment]); });
    } else if (!column.codes.empty()) {
      std::vector<bool> holds{test.holds(std::string_view())};  // A blank's code is -1.
      for (Index i = 0; i < column.categories.size(); ++i)
        holds.push_back(test.holds(column.categories[i]));
      std::erase_if(passing, [&](auto payment) { return !holds[column.codes[payment] + 1]; });
    } else {
      throw Error("no_such_column",
                  fmt::format("the rule \"{}\" tests {}, which these payments lack", rule.name,
                              test.column));
    }
  }
  return passing;
}

}  // namespace graphad::rules
