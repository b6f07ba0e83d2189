#pragma once

#include "plugins/dictionary/classifier.hpp"
#include "plugins/dictionary/online.hpp"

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

  Classifier classifier_;
  Preparation preparation_;
  Texts classes_;
  std::vector<double> typical_;
  RecursiveLeastSquares history_;
};

}  // namespace graphad::dictionary
