#pragma once

#include "formats/findings/findings.hpp"
#include "host/pipeline.hpp"
#include "jobs/config.hpp"

namespace graphad {

struct Executed {
  Findings findings;
  Values models;  ///< By step, if they were kept.
};

/// Runs a plan on a dataset, without the optional steps that nothing needs. With several label
/// columns, the steps that do not depend on labels run once, and the others once for each column.
[[nodiscard]] Executed execute(const Config& config, const Plan& plan, const Dataset& dataset,
                               PipelineOptions options, Monitor& monitor);

struct StepsByLabels {
  std::vector<PlannedStep> independent, dependent;
  std::set<std::string> handed_on;  ///< What the dependent steps read, and no label changes.
};
[[nodiscard]] StepsByLabels split_at_labels(std::span<const PlannedStep> steps);

/// An item of a summary's "steps".
[[nodiscard]] Json step_summary(const Step& step, double seconds, Json notes);

/// The scores of this name, on all the rows of the input.
[[nodiscard]] Value final_scores(const Values& values, const std::string& name);

}  // namespace graphad
