// From held-out class shares to the probability that a label is wrong.
#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad::connectivity {

/// A row's true class is c with probability proportional to lean_c (share_c + 0.01)^sharpness. Its
/// label is then moved with probability flip_rate_c, to any other class alike.
/// Shares are learnt from the noisy labels, so they are too flat, and too low for a class that
/// loses more labels than it gains. The sharpness and the lean undo that.
struct NoiseModel {
  double sharpness = 1;
  std::vector<double> flip_rate;
  std::vector<double> lean;

  /// Fits `rows`, which are labelled. The classes have one rate and no lean, unless figures of
  /// their own win by the Bayesian information criterion, as when only bad accounts were missed.
  [[nodiscard]] static NoiseModel fit(ConstMatrix shares, std::span<const std::int32_t> label,
                                      std::span<const std::int32_t> rows, const Workers& workers);

  [[nodiscard]] double probability_wrong(std::span<const double> shares, std::int32_t label) const;

  void save(WritableArrays& model) const;
  /// Throws Error unless the model is sound and has this many classes.
  [[nodiscard]] static NoiseModel load(const Arrays& model, Index classes);
};

}  // namespace graphad::connectivity
