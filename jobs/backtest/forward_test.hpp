#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/config.hpp"

namespace graphad {

/// For labelled accounts with times, adds a split by time to the summary, beside the notes of
/// cross-validation, which flatters: accounts of one scheme give each other away. The plan runs
/// again without the latest third of each class's labels, and is measured on those. Does nothing
/// for other input, or with under nine bad labels.
void add_forward_test(Findings& findings, const Config& config, const Plan& plan,
                      const Dataset& dataset, const Context& context, Monitor& monitor);

}  // namespace graphad
