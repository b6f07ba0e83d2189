#pragma once

#include <graphad/plugin.hpp>

#include "support/digest.hpp"
#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad::ensemble {

/// How rare it is to be this high: -log(share of the reference values that are at least as high).
///
/// Keeps at most about 1000 order statistics of each series, densest at the top, and interpolates
/// between them. Past the highest it goes on rising, so that new extremes do not tie.
class Surprisals {
 public:
  /// Puts the references in the model. `series(j)` gives `length` values; NaN counts as the lowest.
  static void learn(WritableArrays& model, Index count, Index length,
                    const std::function<std::vector<double>(Index)>& series, const Workers& workers,
                    const std::string& prefix = "surprisal");
  /// The same, with one series for each value of type `scores`.
  static void learn(WritableArrays& model, std::span<const Port> scores, const Workers& workers);
  /// The same, from series of one length that lie in buckets.
  static void learn(WritableArrays& model, std::span<const Digest> series,
                    const std::string& prefix = "surprisal");

  /// Refers to the model's arrays. Throws Error unless they are sound and have this many series.
  Surprisals(const Arrays& model, Index count, const std::string& prefix = "surprisal");

  /// Finite and never negative; 0 for NaN.
  [[nodiscard]] double operator()(Index series, double value) const;
  /// Whether the references are not all the same.
  [[nodiscard]] bool varies(Index series) const {
    return knots_.columns > 0 && knots_.row(series).front() < knots_.row(series).back();
  }

 private:
  std::span<const double> level_;
  ConstMatrix knots_;
};

}  // namespace graphad::ensemble
