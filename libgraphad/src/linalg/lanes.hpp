// Loops over short vectors, to be inlined into functions marked GRAPHAD_VECTORISED.
#pragma once

#include <cmath>
#include <graphad/arrays.hpp>

namespace graphad::lanes {

using Doubles = double __attribute__((vector_size(32), aligned(8), may_alias));
using Integers = std::int64_t __attribute__((vector_size(32), aligned(8), may_alias));

[[gnu::always_inline]] inline double dot(const double* a, const double* b, Index size) noexcept {
  Doubles even{};
  Doubles odd{};
  Index i = 0;
  for (; i + 8 <= size; i += 8) {
    even += *reinterpret_cast<const Doubles*>(a + i) * *reinterpret_cast<const Doubles*>(b + i);
    odd +=
        *reinterpret_cast<const Doubles*>(a + i + 4) * *reinterpret_cast<const Doubles*>(b + i + 4);
  }
  even += odd;
  double sum = (even[0] + even[2]) + (even[1] + even[3]);
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

[[gnu::always_inline]] inline double squared_distance(const double* a, const double* b,
                                                      Index size) noexcept {
  const auto* left = reinterpret_cast<const Doubles*>(a);
  const auto* right = reinterpret_cast<const Doubles*>(b);
  Doubles even{};
  Doubles odd{};
  Index i = 0;
  for (; i + 8 <= size; i += 8, left += 2, right += 2) {
    even += (left[0] - right[0]) * (left[0] - right[0]);
    odd += (left[1] - right[1]) * (left[1] - right[1]);
  }
  even += odd;
  double sum = (even[0] + even[2]) + (even[1] + even[3]);
  for (; i < size; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/// target += factor * source
[[gnu::always_inline]] inline void add_scaled(double* __restrict target, double factor,
                                              const double* __restrict source,
                                              Index size) noexcept {
  for (Index i = 0; i < size; ++i) target[i] += factor * source[i];
}

/// Scales to unit length and returns the old length. Zero stays zero; no square overflows.
[[gnu::always_inline]] inline double normalise(double* values, Index size) noexcept {
  double unit = 1;
  double energy = dot(values, values, size);
  if (const bool moderate = energy > 1e-200 && energy < 1e200; !moderate) {
    unit = 0;
    for (Index i = 0; i < size; ++i) unit = std::max(unit, std::abs(values[i]));
    if (unit == 0) return 0;
    for (Index i = 0; i < size; ++i) values[i] /= unit;
    energy = dot(values, values, size);
  }
  const double length = std::sqrt(energy);
  const double inverse = 1 / length;
  for (Index i = 0; i < size; ++i) values[i] *= inverse;
  return length * unit;
}

}  // namespace graphad::lanes
