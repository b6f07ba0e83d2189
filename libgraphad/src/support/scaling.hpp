#pragma once

#include <graphad/arrays.hpp>

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// Z-scores. A constant column becomes 0, for new rows too. Safe for values up to the largest
/// double.
struct Scaling {
  static constexpr double unclipped = 1e15;  ///< Still keeps sums of squares finite in float.

  std::vector<double> mean;
  std::vector<double> deviation;  ///< Of the population; 0 for a constant column.

  [[nodiscard]] static Scaling fit(ConstMatrix rows);
  /// The median in place of the mean, and the mean distance from it in place of the deviation.
  [[nodiscard]] static Scaling fit_robust(ConstMatrix rows, const Workers& workers);

  /// Writes one row's z-scores, limited to [-clip, clip].
  void apply(std::span<const double> row, std::span<double> scaled, double clip = unclipped) const;
  [[nodiscard]] Matrix apply(ConstMatrix rows, double clip = unclipped) const;
  /// Writes the asinh of one row's z-scores, which draws heavy tails in.
  void compress(std::span<const double> row, std::span<double> compressed) const;

  void save(WritableArrays& model, const std::string& prefix = "scaling") const;
  /// Throws Error unless the model was fitted on this many columns.
  [[nodiscard]] static Scaling load(const Arrays& model, Index columns,
                                    const std::string& prefix = "scaling");
};

}  // namespace graphad
