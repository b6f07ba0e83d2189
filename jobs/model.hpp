// Learn once, score later: what a run learnt, with the configuration to apply it.
#pragma once

#include "formats/model_file.hpp"
#include "jobs/execute.hpp"

namespace graphad {

/// The run must have kept its models.
[[nodiscard]] ModelFile model_of(const Finished& finished);

/// A model that is ready to score.
class Model {
 public:
  /// Checks the header, and that the registry has the steps. `name` starts each message.
  Model(ModelFile file, std::string name, const Registry& registry);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Values& parts() const { return file_.parts; }
  /// How the training table became numbers; for `load_input`.
  [[nodiscard]] const Value* encoding() const;
  /// Gives a configuration that has only input and output this model's task, seed and steps.
  void configure(Config& config) const;

  /// Throws Error if the input is of another kind than the model learnt from.
  [[nodiscard]] Finished score(const Config& config, const Loaded& loaded, PipelineOptions options,
                               Monitor& monitor) const;

 private:
  ModelFile file_;
  std::string name_;
  Config config_;
  Plan plan_;
};

}  // namespace graphad
