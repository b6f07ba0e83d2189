#pragma once

#include <cmath>

#include "support/matrix.hpp"

namespace graphad {

/// Least squares over a few unit vectors that arrive one by one, known by their inner products.
class GrowingCholesky {
 public:
  explicit GrowingCholesky(Index capacity)
      : lower_(capacity, capacity), inverse_diagonal_(capacity), forward_(capacity) {}

  void clear() { size_ = 0; }
  [[nodiscard]] Index size() const { return size_; }

  /// Takes a vector whose product with the i-th so far is `overlap(i)`, and with the target
  /// `match`. Returns the fall in the squared error, or -1 for a dependent vector, which is left
  /// out.
  template <class Overlap>
  double add(const Overlap& overlap, double match) {
    double pivot = 1;
    for (Index i = 0; i < size_; ++i) {
      double sum = overlap(i);
      for (Index j = 0; j < i; ++j) sum -= lower_(i, j) * lower_(size_, j);
      sum *= inverse_diagonal_[i];
      lower_(size_, i) = sum;
      pivot -= sum * sum;
      match -= sum * forward_[i];
    }
    if (pivot < 1e-10) return -1;
    inverse_diagonal_[size_] = 1 / std::sqrt(pivot);
    const double along = match * inverse_diagonal_[size_];
    forward_[size_++] = along;
    return along * along;
  }

  /// Writes a coefficient for each vector taken.
  void solve(double* x) const {
    std::copy_n(forward_.begin(), size_, x);
    for (Index i = size_ - 1; i >= 0; --i) {
      const double solved = x[i] *= inverse_diagonal_[i];
      for (Index j = 0; j < i; ++j) x[j] -= lower_(i, j) * solved;
    }
  }

 private:
  Index size_ = 0;
  Matrix lower_;
  std::vector<double> inverse_diagonal_;
  std::vector<double> forward_;
};

}  // namespace graphad
