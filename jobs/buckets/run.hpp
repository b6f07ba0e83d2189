// A run that keeps its graph on disk, in buckets. docs/scale.md has the design.
#pragma once

#include "jobs/outputs.hpp"
#include "jobs/run.hpp"

namespace graphad::buckets {

/// Analyses, and writes the outputs. The findings' ranking is that of the extract round the top
/// alerts, and their table is the ranking of all accounts.
[[nodiscard]] Findings run_in_buckets(const Job& job, Outputs& outputs, Monitor& monitor);

/// On a cluster: what a worker does with its partition of the input, for an order of the kind
/// "read".
void read_partition(const Json& order, Index partition, const Data& rows, const Context& context);

}  // namespace graphad::buckets
