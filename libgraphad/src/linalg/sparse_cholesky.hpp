#pragma once

#include <memory>

#include "linalg/supernodes.hpp"
#include "support/matrix.hpp"

namespace graphad {

/// A supernodal factor of L + diag(shift). At first the nodes are only ordered, so that the cost
/// can be judged before it is paid. The graph and the shifts must outlive it.
class SparseCholesky {
 public:
  virtual ~SparseCholesky() = default;

  [[nodiscard]] virtual double operations() const = 0;
  [[nodiscard]] virtual double entries() const = 0;

  /// False if the matrix is not numerically positive definite. The calls below come after it.
  [[nodiscard]] virtual bool factorise(const Workers& workers) = 0;
  [[nodiscard]] virtual Matrix solve(ConstMatrix right) = 0;
  [[nodiscard]] virtual Supernodes supernodes() = 0;
};

/// CHOLMOD's if the build has its supernodal part, which is under the GPL, and otherwise our own.
[[nodiscard]] std::unique_ptr<SparseCholesky> sparse_cholesky(const Csr& graph,
                                                              std::span<const double> shift);
[[nodiscard]] std::unique_ptr<SparseCholesky> builtin_cholesky(const Csr& graph,
                                                               std::span<const double> shift);

/// Empty in a build without CHOLMOD.
[[nodiscard]] std::string cholmod_release();

}  // namespace graphad
