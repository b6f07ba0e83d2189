// Dense linear algebra on row-major matrices, over BLAS and LAPACK.
//
// OpenBLAS picks its kernels by processor model, and an old release uses SSE3 on a model that it
// does not know (OPENBLAS_CORETYPE=Haswell mends that). Its last bits can also depend on a row's
// place in the matrix. So use `project` where a row's result must not depend on its batch.
#pragma once

#include <optional>

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad {

enum class Transposed : std::uint8_t { neither, left, right, both };

/// result = scale * left * right + keep * result.
void multiply_into(MatrixView<double> result, ConstMatrix left, ConstMatrix right,
                   Transposed transposed = Transposed::neither, double scale = 1, double keep = 0);
[[nodiscard]] Matrix multiply(ConstMatrix left, ConstMatrix right,
                              Transposed transposed = Transposed::neither);
/// rows * map, in which each row's result depends on that row alone, to the last bit.
[[nodiscard]] Matrix project(ConstMatrix rows, ConstMatrix map, const Workers& workers = {});
/// rows' * rows, with both triangles filled.
[[nodiscard]] Matrix gram(ConstMatrix rows);
[[nodiscard]] Matrix transpose(ConstMatrix matrix);

/// The lower triangular R with R R' = symmetric, or nothing if that is not positive definite.
[[nodiscard]] std::optional<Matrix> cholesky(ConstMatrix symmetric);
/// Replaces each row x by R^-1 x.
void solve_lower(ConstMatrix lower, MatrixView<double> rows);
/// Replaces each row x by R'^-1 x.
void solve_lower_transposed(ConstMatrix lower, MatrixView<double> rows);
/// Replaces each row x by (R R')^-1 x.
void solve_cholesky(ConstMatrix lower, MatrixView<double> rows);

struct Eigenpairs {
  std::vector<double> values;  ///< Rising.
  Matrix vectors;              ///< One in each row, of unit length, its largest entry positive.
};

/// Throws Error if the matrix is not finite. Cubic time.
[[nodiscard]] Eigenpairs symmetric_eigenpairs(ConstMatrix symmetric);

struct PrincipalComponents {
  std::vector<double> mean;
  Matrix axes;                   ///< columns x components; orthonormal columns.
  std::vector<double> variance;  ///< Along each axis, falling.

  /// At most min(count, rows, columns) components; directions with no variance are left out. Exact
  /// up to 512 columns, and beyond that by seeded subspace iteration, which costs
  /// O(rows * columns * count). The rows should be scaled so that their squares are finite.
  [[nodiscard]] static PrincipalComponents fit(ConstMatrix rows, Index count, std::uint64_t seed,
                                               const Workers& workers = {});
  /// Each row's result depends on that row alone.
  [[nodiscard]] Matrix apply(ConstMatrix rows, const Workers& workers = {}) const;

  void save(WritableArrays& model, const std::string& prefix = "components") const;
  /// Throws Error unless the model was fitted on this many columns.
  [[nodiscard]] static PrincipalComponents load(const Arrays& model, Index columns,
                                                const std::string& prefix = "components");
};

}  // namespace graphad
