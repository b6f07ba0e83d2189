#pragma once

#include "support/matrix.hpp"

namespace graphad {

/// Weighted rows, each of which is in a class or not.
struct Examples {
  Matrix rows;
  std::vector<std::uint8_t> inside;
  std::vector<double> weight;

  /// The class's share of the weight; never exactly 0 or 1.
  [[nodiscard]] double base_rate() const {
    double part = 0;
    double whole = 1e-300;
    for (Index i = 0; i < rows.rows; ++i) {
      part += weight[i] * inside[i];
      whole += weight[i];
    }
    return std::clamp(part / whole, 1e-6, 1 - 1e-6);
  }
};

}  // namespace graphad
