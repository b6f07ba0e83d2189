#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

std::vector<std::string> backtest_row(const std::string& name, const Json& of) {
  const auto percent = [&](const char* key) {
    return of[key].is_null() ? "-" : fmt::format("{:.1f}%", 100 * of[key].get<double>());
  };
  const auto& average = of["average_precision"];
  return {name,
          of["rows"].dump(),
          of["bad"].dump(),
          average.is_null() ? "-" : fmt::format("{:.3f}", average.get<double>()),
          of["alerts"].dump(),
          percent("precision"),
          percent("recall"),
          percent("money_recall")};
}

}  // namespace

void show_backtest(const Invocation& invocation, const Result& result) {
  if (invocation.own.contains("json")) return print(result.summary());
  if (terminal_width() == 0) return show_rows(invocation, result, {});
  const auto summary = Json::parse(result.summary());
  std::vector<std::vector<std::string>> rows{
      {"from", "judged", "bad", "average precision", "alerts", "precision", "recall", "money"}};
  for (const auto& period : summary["periods"])
    rows.push_back(backtest_row(period["from"], period));
  rows.push_back(backtest_row("all", summary["overall"]));
  rows.push_back(backtest_row("no earlier bad label", summary["no_earlier_bad_label"]));
  if (summary.contains("rules")) rows.push_back(backtest_row("rules alone", summary["rules"]));
  rows.push_back(backtest_row("the largest amounts", summary["largest_amounts"]));
  print(table_of(rows));
  print(
      fmt::format("\nThe budget is {} a {}, which a threshold of {} meets on average.\n"
                  "For more: --budget N, -o scores.csv or --report report.html\n",
                  summary["budget"].dump(), summary["budget_per"].get<std::string>(),
                  summary["at_threshold"]["threshold"].dump()));
}

}  // namespace graphad::cli
