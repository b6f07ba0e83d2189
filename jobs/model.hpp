// Learn once, score later: what a run learnt, with the configuration to apply it.
#pragma once

#include "formats/model_file.hpp"
#include "jobs/execute.hpp"

namespace graphad {

/// What features and windows mean depends on this, so it must not change after fitting.
struct EdgeKind {
  bool directed = false;
  bool amounts = false;
  bool counts = false;
  bool times = false;
  bool dates = false;

  [[nodiscard]] static EdgeKind of(const GraphView& graph);
  friend bool operator==(const EdgeKind&, const EdgeKind&) = default;
};

/// What a model records of the data that it learnt from.
struct Training {
  std::optional<EdgeKind> edges;
  double span = 0;         ///< From the first time to the last; without times, the number of edges.
  double alert_score = 0;  ///< One row in a hundred scored above this.
  std::vector<std::string> classes;
  Index positive = -1;
  std::map<std::string, std::vector<std::string>> roles{};  ///< The columns of the edges, by role.
};

/// `learnt` has the steps' models, and the table's encoding as "input". Of the steps from `ending`
/// on, which only present scores, the model keeps nothing but the parameters.
[[nodiscard]] ModelFile model_of(const Findings& findings, const Plan& plan, std::size_t ending,
                                 Values learnt);

/// A model that is ready to score.
class Model {
 public:
  /// Checks the header, and that the registry has the steps in their versions or later ones.
  /// `name` starts each message.
  Model(ModelFile file, std::string name, const Registry& registry);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Registry& registry() const { return registry_; }
  [[nodiscard]] const ModelFile& file() const { return file_; }
  [[nodiscard]] const Values& parts() const { return file_.parts; }
  [[nodiscard]] const Training& training() const { return training_; }
  /// Whether a step reads this value, such as "input.graph".
  [[nodiscard]] bool reads(const std::string& value) const;
  /// What was said of the input at fitting, as in a configuration but unchecked; null if nothing.
  [[nodiscard]] Json fitted_option(const char* section, const char* key) const;
  /// How its input was read; for `load_input`.
  [[nodiscard]] Replay replay() const;
  /// By the name of each step of the ending.
  [[nodiscard]] Json ending_parameters() const;
  /// Gives a configuration that has only input and output this model's task, seed and steps, and
  /// the columns and ways of writing that were named at fitting, where it names none.
  void configure(Config& config) const;
  /// Throws Error unless the model learnt from such edges.
  void require_edges(const EdgeKind& kind) const;
  /// Warns if `config` lacks a file, such as the rates, that the model was fitted with.
  void warn_of_filters(const Config& config, Monitor& monitor) const;
  /// Throws Error if the input is of another kind than the model learnt from, and warns of drift.
  void check_input(const Config& config, const Dataset& dataset, Monitor& monitor) const;

  /// The model's steps, to which those that read the rest of the dataset can be added.
  [[nodiscard]] Plan plan_for(const Dataset& dataset) const;

 private:
  ModelFile file_;
  std::string name_;
  Config config_;
  Plan plan_;
  Training training_;
  Registry registry_;
};

}  // namespace graphad
