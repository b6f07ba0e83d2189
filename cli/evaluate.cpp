#include "jobs/evaluate.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "host/json.hpp"

namespace graphad::cli {

void run_evaluate(const Invocation& invocation) {
  Monitor monitor(invocation.context);
  const auto top =
      std::min<std::uint64_t>(invocation.arguments.value("top", std::uint64_t{0}), INT32_MAX);
  const auto measured = evaluate(invocation.text("scores"), invocation.text("truth"),
                                 invocation.text("positive"), Index(top), monitor);
  if (invocation.has("json")) return print(pretty(measured));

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
