// Runs one step on all the buckets.
#pragma once

#include "jobs/buckets/centre.hpp"

namespace graphad::buckets {

/// What a step's manifest says under "buckets".
enum class Way : std::uint8_t {
  rows,    ///< With its model, it scores each row alone.
  rounds,  ///< It has its own rounds, as in graph/round.hpp.
  top,     ///< It changes no score, and runs on the extract round the top alerts.
};

/// Throws Error, naming the step, if it cannot run by buckets, or not with these parameters.
[[nodiscard]] Way way_of(const StepType& type, const Json& parameters = Json::object());

/// The sample of payments as a graph, with the arrays that tell of the whole input.
[[nodiscard]] Value sample_graph(const WorkFolder& folder, std::shared_ptr<const Rows> rows);

/// Accounts drawn by their keys. `with_labelled` adds the labelled ones, up to as many of a class.
[[nodiscard]] Centre::Selection sample_accounts(const Centre& centre, bool with_labelled);

/// Leaves its `wanted` outputs in the folder. It learns if `model` is null. Returns the model, and
/// the step's notes.
[[nodiscard]] std::pair<Value, Json> run_by_buckets(Centre& centre, const PlannedStep& step,
                                                    const Value* model,
                                                    const std::set<std::string>& wanted);

}  // namespace graphad::buckets
