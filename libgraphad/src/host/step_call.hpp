// The host's side of the plugin boundary: one call of one step.
#pragma once

#include <graphad/value.hpp>
#include <map>
#include <set>

#include "host/monitor.hpp"
#include "host/step_type.hpp"

namespace graphad {

/// A step with its parameters, as it stands in a run.
struct Step {
  std::string name;
  std::shared_ptr<const StepType> type;
  std::shared_ptr<const Json> parameters;  ///< Complete and checked.
  std::uint64_t seed = 0;                  ///< The run's; the step derives its own from its name.
  std::string saved_version{};  ///< Of the step that saved its model; empty if that is this one.
  bool in_bucket = false;       ///< Its values may then name ghosts, which come after their rows.
};

/// "NAME", or "NAME (TYPE)" if it was renamed: for messages.
[[nodiscard]] std::string title_of(const Step& step);

struct StepInput {
  std::string port;
  std::string name;  ///< STEP.PORT
  Value value;
};

struct StepResult {
  std::map<std::string, Value> outputs;  ///< By port; without those that the step left empty.
  Value model;
  std::vector<std::pair<std::string, std::string>> notes;  ///< Keys and JSON texts.
};

/// Learns if `model` is null, and else applies it. Checks the rows of the inputs and the shape of
/// the outputs; errors and warnings name the step. Outputs in `unwanted` may be left out.
[[nodiscard]] StepResult run_step(const Step& step, const std::vector<StepInput>& inputs,
                                  const Value* model, Monitor& monitor,
                                  const std::set<std::string>& unwanted = {});

/// Throws Error unless the step can apply a model.
void require_scores_new_data(const Step& step);

/// The state of a streaming step.
class StepStream {
 public:
  /// `model` is null, or what `run_step` or `save` returned.
  StepStream(Step step, const Value* model, Monitor& monitor);

  [[nodiscard]] StepResult push(const std::vector<StepInput>& batch);
  [[nodiscard]] Value save();

 private:
  Step step_;
  Monitor& monitor_;
  std::unique_ptr<void, void (*)(void*)> state_;
};

}  // namespace graphad
