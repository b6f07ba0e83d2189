#include "jobs/buckets/limits.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "jobs/buckets/rounds.hpp"
#include "jobs/input/options.hpp"
#include "jobs/model.hpp"
#include "jobs/presets.hpp"

namespace graphad::buckets {

void refuse_with_memory(std::string_view what, std::string_view remedy) {
  throw Error("cannot_run_by_buckets",
              fmt::format("{} cannot be used with --memory; {}", what, remedy));
}

void require_run_by_buckets(const Job& job) {
  const auto& config = job.config();
  const auto& request = job.request();
  const auto options = InputOptions::of(config.input);
  if (options.graph_paths.empty())
    refuse_with_memory("an input with no payments", "it is for transactions");
  if (config.audit) refuse_with_memory("an audit");
  if (options.rank_payments)
    refuse_with_memory("--rank payments", "`graphad stream` scores payments in bounded memory");
  if (options.rank_owners) refuse_with_memory("--rank owners");
  if (!options.rules_path.empty()) refuse_with_memory("--rules");
  if (!options.watch_path.empty()) refuse_with_memory("--watch");
  if (!request.texts("keep").empty()) refuse_with_memory("--keep-value");
  for (const auto& key : keys_of(config.output)) {
    if (!is_in("scores summary model patterns report top", key))
      refuse_with_memory(key.find('.') == std::string::npos ? "--" + key : "the output " + key);
  }
  for (const auto& path : config.paths("scores")) {
    if (lower_case(path.extension().string()) == ".graphml")
      refuse_with_memory("GraphML as output", "write CSV or Parquet");
    // Reviewers' own columns and their verdicts on absent ids are not carried over.
    std::error_code missing;
    const auto is_output = [&](const auto& labels) {
      return std::filesystem::equivalent(path, labels, missing);
    };
    if (std::ranges::any_of(options.label_paths, is_output))
      refuse_with_memory("one file as --labels and -o", "write the scores to another");
  }

  const auto& registry = *request.registry;
  if (const auto method = request.text("method"); !method.empty())
    std::ignore = way_of(*find_step(registry, method, "--method"));
  auto steps = config.steps;
  if (const auto preset = request.text("preset"); !preset.empty())
    steps = Json::array({{{"include", preset}}});
  const Presets presets(registry, {.rank = "accounts", .input = "transactions", .labels = "none"});
  for (const auto& step : presets.expand(steps, config.base, config.source)) {
    std::ignore =
        way_of(*find_step(request.model ? request.model->registry() : registry, step["use"], ""));
  }
}

}  // namespace graphad::buckets
