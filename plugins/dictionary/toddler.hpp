#pragma once

#include "plugins/dictionary/stream_learner.hpp"

namespace graphad::dictionary {

/// The stream of the step `toddler`. Each row is scored before it is learnt from.
class Toddler {
 public:
  explicit Toddler(const Call& call);
  void push(const Call& call);
  void save(const Call& call) const;

 private:
  /// Each row's label among the model's classes, which are matched by name.
  [[nodiscard]] std::vector<std::int32_t> given_labels(const Call& call, Index rows) const;

  std::unique_ptr<StreamLearner> learner_;
  Preparation preparation_;
  Texts classes_;
  std::vector<double> typical_;
};

}  // namespace graphad::dictionary
