#pragma once

#include <span>

#include "host/plan.hpp"

namespace graphad {

/// By STEP.PORT; or, for models, by step.
using Values = std::map<std::string, Value>;

struct PipelineOptions {
  /// Every other value is freed as soon as its last reader has run.
  std::set<std::string> keep{};
  /// Given, the steps apply these and learn nothing.
  const Values* models = nullptr;
  bool keep_models = false;
};

struct StepRecord {
  Step step;
  double seconds = 0;
  std::vector<std::pair<std::string, std::string>> notes;
};

struct PipelineResult {
  Values values;
  Values models;
  std::vector<StepRecord> records;
};

[[nodiscard]] PipelineResult run_pipeline(std::span<const PlannedStep> steps, Values values,
                                          const PipelineOptions& options, Monitor& monitor);

/// The values that a step reads. Labels may be missing when it applies a model.
[[nodiscard]] std::vector<StepInput> inputs_of(const PlannedStep& step, const Values& values,
                                               bool learning);

}  // namespace graphad
