#pragma once

#include <numeric>

#include "support/matrix.hpp"

namespace graphad::connectivity {

/// Evidence taken apart into what it says and how much of it there is.
struct Shares {
  /// Less than this is within the error of an iterative solve.
  static constexpr double least_support = 1e-9;

  Matrix share;                 ///< Each row sums to 1; an undecided row is uniform.
  std::vector<double> support;  ///< The row's sum, at most 1; 0 if it is undecided.

  explicit Shares(ConstMatrix evidence)
      : share(evidence.rows, evidence.columns, 1 / double(evidence.columns)),
        support(evidence.rows) {
    for (Index i = 0; i < evidence.rows; ++i) {
      const auto row = evidence.row(i);
      const double sum = std::accumulate(row.begin(), row.end(), 0.0);
      if (sum < least_support) continue;
      support[i] = std::min(sum, 1.0);
      std::ranges::transform(row, share.row(i).begin(), [&](double part) { return part / sum; });
    }
  }
};

}  // namespace graphad::connectivity
