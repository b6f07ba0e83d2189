#include "host/pipeline.hpp"

#include <fmt/core.h>

#include "support/stopwatch.hpp"

namespace graphad {

std::vector<StepInput> inputs_of(const PlannedStep& step, const Values& values, bool learning) {
  std::vector<StepInput> inputs;
  for (std::size_t i = 0; i < step.from.size(); ++i) {
    const auto& port = step.type->inputs[i];
    for (const auto& name : step.from[i]) {
      if (const auto found = values.find(name); found != values.end()) {
        inputs.push_back({port.name, name, found->second});
      } else if (!port.optional && (learning || port.type != "labels")) {
        throw Error("unconnected_port",
                    fmt::format("{}: needs {}, which is missing or empty", title_of(step), name));
      }
    }
  }
  return inputs;
}

PipelineResult run_pipeline(std::span<const PlannedStep> steps, Values values,
                            const PipelineOptions& options, Monitor& monitor) {
  PipelineResult result{std::move(values), {}, {}};
  const Value nothing_learnt;
  for (; !steps.empty(); steps = steps.subspan(1)) {
    const auto& step = steps.front();
    const auto needed = [&, later = steps.subspan(1)](const std::string& name) {
      return options.keep.contains(name) ||
             std::ranges::any_of(later, [&](const auto& reader) { return reader.reads(name); });
    };
    std::set<std::string> unwanted;
    for (const auto& port : step.type->outputs) {
      if (!needed(step.name + "." + port.name)) unwanted.insert(port.name);
    }
    const Value* model = nullptr;
    if (options.models != nullptr) {
      const auto found = options.models->find(step.name);
      model = found == options.models->end() ? &nothing_learnt : &found->second;
    }

    monitor.begin(step.name);
    const Stopwatch watch;
    auto done =
        run_step(step, inputs_of(step, result.values, model == nullptr), model, monitor, unwanted);
    for (auto& [port, value] : done.outputs)
      result.values[step.name + "." + port] = std::move(value);
    if (options.keep_models) result.models[step.name] = std::move(done.model);
    std::erase_if(result.values, [&](const auto& item) { return !needed(item.first); });
    for (auto& [name, value] : result.values) {
      const auto reads_whole = [&, &read = name](const auto& later) {
        return later.reads_whole(read);
      };
      if (value.has("raw") && !options.keep.contains(name) &&
          std::ranges::none_of(steps.subspan(1), reads_whole)) {
        value.share("values", *value.find("raw"), value);  // Frees half of the table.
      }
    }
    result.records.push_back({step, watch.seconds(), std::move(done.notes)});
  }
  return result;
}

}  // namespace graphad
