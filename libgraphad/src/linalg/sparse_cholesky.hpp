#pragma once

#include <memory>

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad {

/// CHOLMOD's supernodal factor of L + diag(shift). The graph must outlive it.
class SparseCholesky {
 public:
  /// Only orders the nodes, so that the cost can be judged before it is paid.
  SparseCholesky(const Csr& graph, std::span<const double> shift);
  ~SparseCholesky();

  [[nodiscard]] double operations() const;
  [[nodiscard]] double entries() const;

  /// False if the matrix is not numerically positive definite.
  [[nodiscard]] bool factorise();
  [[nodiscard]] Matrix solve(ConstMatrix right);

  /// Solution::returning. Overwrites the factor with the inverse on the factor's own pattern
  /// (Takahashi et al. 1973), at up to twice the cost of factorising.
  [[nodiscard]] std::vector<double> returning_weights(const Workers& workers) &&;

 private:
  struct State;
  const Csr& graph_;
  std::unique_ptr<State> state_;
};

}  // namespace graphad
