// Plain matrix helpers for tests.
#pragma once

#include <cmath>

#include "support/matrix.hpp"
#include "support/random.hpp"

namespace graphad::testing {

inline Matrix normal_matrix(Index rows, Index columns, std::uint64_t seed) {
  Random random(seed);
  Matrix matrix(rows, columns);
  for (double& x : matrix.values) x = random.normal();
  return matrix;
}

/// The largest difference between entries; infinite if the shapes differ or an entry is NaN.
inline double largest_gap(ConstMatrix a, ConstMatrix b) {
  if (a.rows != b.rows || a.columns != b.columns) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 0; i < a.flat().size(); ++i) {
    const double gap = std::abs(a.data[i] - b.data[i]);
    largest = std::isnan(gap) ? HUGE_VAL : std::max(largest, gap);
  }
  return largest;
}

inline double distance2(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

}  // namespace graphad::testing
