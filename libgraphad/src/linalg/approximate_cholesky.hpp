#pragma once

#include "graph/csr.hpp"
#include "linalg/pack.hpp"

namespace graphad {

/// A sparse U D U' that is close to L + diag(shift) in every direction, however wild the weights.
/// Gaussian elimination in which the clique that a node leaves behind is replaced by a random tree
/// with the same expected weights (Kyng and Sachdeva 2016). Nothing is ever subtracted, so nothing
/// cancels. The draws are fixed: the same matrix gives the same factor.
class ApproximateCholesky {
 public:
  struct Entry {
    std::int32_t position;
    float share;  ///< Of the eliminated node's diagonal.
  };

  ApproximateCholesky(const Csr& graph, std::span<const double> shift, const Workers& workers);

  /// solution = (U D U')^-1 right. `scratch` has one element for each node.
  template <int Width>
  void solve(std::span<const Pack<Width>> right, std::span<Pack<Width>> solution,
             std::span<Pack<Width>> scratch) const {
    const Index n = std::ssize(order_);
    for (Index i = 0; i < n; ++i) scratch[i] = right[order_[i]];
    for (Index i = 0; i < n; ++i) {
      const Pack<Width> own = scratch[i];
      for (const auto [position, share] : column(i)) {
        for (int c = 0; c < Width; ++c) scratch[position][c] += share * own[c];
      }
    }
    for (Index i = n - 1; i >= 0; --i) {
      Pack<Width> sum{};
      for (const auto [position, share] : column(i)) {
        for (int c = 0; c < Width; ++c) sum[c] += share * scratch[position][c];
      }
      for (int c = 0; c < Width; ++c) scratch[i][c] = sum[c] + scratch[i][c] * inverse_pivot_[i];
    }
    for (Index i = 0; i < n; ++i) solution[order_[i]] = scratch[i];
  }

 private:
  [[nodiscard]] std::span<const Entry> column(Index i) const {
    return {entries_.data() + start_[i], entries_.data() + start_[i + 1]};
  }

  std::vector<std::int32_t> order_;  ///< The node that is eliminated at each position.
  std::vector<Index> start_{0};
  std::vector<Entry> entries_;
  std::vector<double> inverse_pivot_;
};

}  // namespace graphad
