// Takes the place of cholmod_cholesky.cpp.
#include "linalg/sparse_cholesky.hpp"

namespace graphad {

std::unique_ptr<SparseCholesky> sparse_cholesky(const Csr& graph, std::span<const double> shift) {
  return builtin_cholesky(graph, shift);
}

std::string cholmod_release() { return {}; }

}  // namespace graphad
