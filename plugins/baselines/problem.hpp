// The glue that the baselines share.
#pragma once

#include <graphad/plugin.hpp>

#include "support/matrix.hpp"

namespace graphad::baselines {

/// A step's "features" and "labels", in the terms of its model.
struct Problem {
  Matrix points;                    ///< Z-scores.
  std::vector<std::int32_t> label;  ///< All unknown if no labels are connected.
  TextView classes;

  /// When learning, stores the scaling and the classes, each of which must have `least` rows.
  [[nodiscard]] static Problem of(const Call& call, Index least);

  /// Starts the output "scores" with a column of labels. Every score is NaN until it is set.
  [[nodiscard]] std::span<double> add_scores(const Call& call) const;
};

/// Gives trusted rows the score 0, or the lowest score if that is negative, so that they rank last.
void clear_trusted(const Call& call, std::span<double> scores);

/// Refuses work that would take hours: this many distances or kernel values between rows.
void require_affordable(double pairs, Index columns);

}  // namespace graphad::baselines
