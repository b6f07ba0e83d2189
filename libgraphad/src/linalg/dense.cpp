#include "linalg/dense.hpp"

#include <cblas.h>

#include <cmath>

#include "linalg/lapack.hpp"

namespace graphad {
namespace {

/// BLAS rejects a stride of 0, even for an empty matrix.
int stride_of(ConstMatrix matrix) { return int(std::max<Index>(matrix.columns, 1)); }

bool transposes_left(Transposed which) {
  return which == Transposed::left || which == Transposed::both;
}
bool transposes_right(Transposed which) {
  return which == Transposed::right || which == Transposed::both;
}

void solve_from_right(ConstMatrix lower, CBLAS_TRANSPOSE transposed, MatrixView<double> rows) {
  cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, transposed, CblasNonUnit, int(rows.rows),
              int(rows.columns), 1, lower.data, stride_of(lower), rows.data, stride_of(rows));
}

GRAPHAD_VECTORISED void project_row(const double* row, ConstMatrix map,
                                    double* __restrict result) noexcept {
  Index i = 0;
  for (; i + 4 <= map.rows; i += 4) {
    for (Index j = 0; j < map.columns; ++j) {
      result[j] += row[i] * map(i, j) + row[i + 1] * map(i + 1, j) + row[i + 2] * map(i + 2, j) +
                   row[i + 3] * map(i + 3, j);
    }
  }
  for (; i < map.rows; ++i) {
    for (Index j = 0; j < map.columns; ++j) result[j] += row[i] * map(i, j);
  }
}

}  // namespace

void multiply_into(MatrixView<double> result, ConstMatrix left, ConstMatrix right,
                   Transposed transposed, double scale, double keep) {
  const Index inner = transposes_left(transposed) ? left.rows : left.columns;
  cblas_dgemm(CblasRowMajor, transposes_left(transposed) ? CblasTrans : CblasNoTrans,
              transposes_right(transposed) ? CblasTrans : CblasNoTrans, int(result.rows),
              int(result.columns), int(inner), scale, left.data, stride_of(left), right.data,
              stride_of(right), keep, result.data, stride_of(result));
}

Matrix multiply(ConstMatrix left, ConstMatrix right, Transposed transposed) {
  Matrix result(transposes_left(transposed) ? left.columns : left.rows,
                transposes_right(transposed) ? right.rows : right.columns);
  multiply_into(result.view(), left, right, transposed);
  return result;
}

Matrix project(ConstMatrix rows, ConstMatrix map, const Workers& workers) {
  Matrix result(rows.rows, map.columns);
  workers.for_blocks(rows.rows, 256, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      project_row(rows.row(i).data(), map, result.row(i).data());
    }
  });
  return result;
}

Matrix gram(ConstMatrix rows) {
  Matrix result(rows.columns, rows.columns);
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, int(rows.columns), int(rows.rows), 1,
              rows.data, stride_of(rows), 0, result.values.data(), stride_of(result));
  for (Index i = 0; i < result.rows; ++i) {
    for (Index j = 0; j < i; ++j) result(j, i) = result(i, j);
  }
  return result;
}

Matrix transpose(ConstMatrix matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.columns; ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

std::optional<Matrix> cholesky(ConstMatrix symmetric) {
  Matrix lower(symmetric);
  const int n = int(lower.rows);
  const int stride = stride_of(lower);
  int info = 0;
  dpotrf_("U", &n, lower.values.data(), &stride, &info, 1);  // Upper by columns is lower by rows.
  if (info != 0) return std::nullopt;
  for (Index i = 0; i < n; ++i) {
    if (!std::isfinite(lower(i, i))) return std::nullopt;
    std::ranges::fill(lower.row(i).subspan(i + 1), 0);
  }
  return lower;
}

void solve_lower(ConstMatrix lower, MatrixView<double> rows) {
  solve_from_right(lower, CblasTrans, rows);
}

void solve_lower_transposed(ConstMatrix lower, MatrixView<double> rows) {
  solve_from_right(lower, CblasNoTrans, rows);
}

void solve_cholesky(ConstMatrix lower, MatrixView<double> rows) {
  solve_lower(lower, rows);
  solve_lower_transposed(lower, rows);
}

Eigenpairs symmetric_eigenpairs(ConstMatrix symmetric) {
  Eigenpairs pairs{std::vector<double>(symmetric.rows), Matrix(symmetric)};
  const int n = int(symmetric.rows);
  if (n == 0) return pairs;

  std::vector<double> work(1 + 6 * symmetric.rows + 2 * symmetric.rows * symmetric.rows);
  std::vector<int> integers(3 + 5 * symmetric.rows);
  const int work_size = int(work.size());
  const int integer_count = int(integers.size());
  int info =
      std::ranges::all_of(symmetric.flat(), [](double x) { return std::isfinite(x); }) ? 0 : 1;
  if (info == 0) {
    dsyevd_("V", "U", &n, pairs.vectors.values.data(), &n, pairs.values.data(), work.data(),
            &work_size, integers.data(), &integer_count, &info, 1, 1);
  }
  if (info != 0) {
    throw Error("no_eigenvectors",
                "cannot find eigenvectors: the values are too large; scale them");
  }

  for (Index i = 0; i < n; ++i) {
    const auto vector = pairs.vectors.row(i);
    if (std::ranges::max(vector, {}, [](double x) { return std::abs(x); }) > 0) continue;
    for (double& x : vector) x = -x;
  }
  return pairs;
}

}  // namespace graphad
