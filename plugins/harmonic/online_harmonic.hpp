#pragma once

#include <graphad/plugin.hpp>

#include "plugins/harmonic/online_solution.hpp"
#include "support/scaling.hpp"

namespace graphad::harmonic {

/// The step: names classes, scales rows and writes scores around an OnlineSolution.
class OnlineHarmonic {
 public:
  explicit OnlineHarmonic(const Call& call);

  /// Scores each row and then learns from it.
  void push(const Call& call) { score(call, true); }
  void save(const Call& call) const;
  /// A whole table. Learning, it sets the scaling and is then streamed; otherwise it is only
  /// scored.
  void run(const Call& call);

 private:
  void load(const Arrays& model);
  void start(Scaling scaling);
  void score(const Call& call, bool learn);
  [[nodiscard]] std::int32_t class_of(const LabelsView& labels, Index row, bool learn);
  void warm_up(const Call& call, std::span<const double> row, std::int32_t label);

  OnlineOptions options_;
  double clip_;
  Index warm_up_rows_;

  Texts classes_;  ///< In order of first use, whatever order the batches list them in.
  std::int32_t positive_ = LabelsView::unknown;
  Scaling scaling_;
  std::optional<OnlineSolution> solution_;  ///< Absent until the number of columns is known.

  /// A stream with no model keeps its first rows, and starts again from them as the scaling
  /// settles.
  bool warming_ = true;
  std::vector<double> early_rows_;
  std::vector<std::int32_t> early_labels_;
};

}  // namespace graphad::harmonic
