#pragma once

#include "formats/write/findings.hpp"
#include "host/pipeline.hpp"
#include "jobs/config.hpp"

namespace graphad {

struct Finished {
  Findings findings;
  Values values;  ///< Those that "output" names, and those in `PipelineOptions::keep`.
  Values models;  ///< If kept: by step, and the table's encoding as "input".
};

/// Runs a plan on loaded input. With several label columns, the steps that do not depend on labels
/// run once, and the others once for each column.
[[nodiscard]] Finished execute(const Config& config, const Plan& plan, const Loaded& loaded,
                               PipelineOptions options, Monitor& monitor);

/// The scores of this name, on all the rows of the input.
[[nodiscard]] Value final_scores(const Values& values, const std::string& name);

/// input.graph and so on, with the first column of labels.
[[nodiscard]] Values values_in(const Loaded& loaded);

}  // namespace graphad
