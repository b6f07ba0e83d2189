

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {

void show_measures(const Invocation& invocation, const Result& result) {
  if (invocation.own.contains("json")) return print(result.summary());
  const auto measured = Json::parse(result.summary());
  const auto figure = [](const Json& number) {
    return fmt::format("{:.4f}", number.get<double>());
  };
  std::vector<std::vector<std::string>> rows{
      {"rows", measured["rows"].dump()},
      {"bad rows", measured["bad"].dump()},
      {"ROC-AUC", figure(measured["roc_auc"])},
      {"average precision", figure(measured["average_precision"])}};
  for (const auto& [k, precision] : measured["precision_at"].items()) {
    rows.push_back({"precision at " + k, figure(precision)});
  }
  print(table_of(rows));
}

}  // namespace graphad::cli
