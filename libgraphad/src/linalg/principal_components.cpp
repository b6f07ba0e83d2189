#include <cmath>

#include "linalg/dense.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

/// Centres a copy of some rows. Centring after the product would cancel under a large offset.
Matrix centred_rows(ConstMatrix rows, std::span<const double> mean, Index begin, Index end) {
  Matrix centred(ConstMatrix{rows.row(begin).data(), end - begin, rows.columns});
  for (Index i = 0; i < centred.rows; ++i) {
    for (Index j = 0; j < centred.columns; ++j) centred(i, j) -= mean[j];
  }
  return centred;
}

/// Adds up `term` over blocks of centred rows, in an order that the threads do not affect.
Matrix sum_over_rows(ConstMatrix rows, std::span<const double> mean, const Workers& workers,
                     const std::function<Matrix(const Matrix&)>& term) {
  const auto add = [](Matrix& sum, const Matrix& part) {
    if (sum.values.empty()) sum = Matrix(part.rows, part.columns);
    for (std::size_t i = 0; i < part.values.size(); ++i) sum.values[i] += part.values[i];
  };
  constexpr Index rows_at_once = 256;
  const Index part_size = std::max(rows_at_once, block_count(rows.rows, 8));
  std::vector<Matrix> parts(block_count(rows.rows, part_size));
  workers.for_blocks(rows.rows, part_size, [&](Block part) {
    for (Index i = part.begin; i < part.end; i += rows_at_once) {
      workers.poll();
      const Index end = std::min(part.end, i + rows_at_once);
      add(parts[part.index], term(centred_rows(rows, mean, i, end)));
    }
  });
  Matrix total;
  for (const auto& part : parts) add(total, part);
  return total;
}

/// Orthonormal rows with the same span, by Gram-Schmidt applied twice. Dependent rows are dropped.
Matrix orthonormal_rows(ConstMatrix rows) {
  const auto length = [](const Matrix& row) {
    return std::sqrt(multiply(row, row, Transposed::right)(0, 0));
  };
  Matrix basis(0, rows.columns);
  for (Index i = 0; i < rows.rows; ++i) {
    Matrix row(ConstMatrix{rows.row(i).data(), 1, rows.columns});
    const double before = length(row);
    for (int pass = 0; pass < 2; ++pass) {
      multiply_into(row.view(), multiply(row, basis, Transposed::right), basis, Transposed::neither,
                    -1, 1);
    }
    const double after = length(row);
    if (!(after > 1e-13 * before)) continue;
    for (const double x : row.values) basis.values.push_back(x / after);
    ++basis.rows;
  }
  return basis;
}

/// The leading eigenpairs of the scatter matrix, which is never formed (Halko et al. 2011).
Eigenpairs leading_scatter_pairs(ConstMatrix rows, std::span<const double> mean, Index count,
                                 std::uint64_t seed, const Workers& workers) {
  Random random(seed);
  Matrix image(std::min(rows.columns, count + 16), rows.columns);
  for (double& x : image.values) x = random.normal();

  Matrix basis;
  for (int round = 0; round < 5; ++round) {
    basis = orthonormal_rows(image);
    image = sum_over_rows(rows, mean, workers, [&](const Matrix& centred) {
      return multiply(multiply(basis, centred, Transposed::right), centred);
    });
  }
  Eigenpairs pairs = symmetric_eigenpairs(multiply(image, basis, Transposed::right));
  pairs.vectors = multiply(pairs.vectors, basis);
  return pairs;
}

}  // namespace

PrincipalComponents PrincipalComponents::fit(ConstMatrix rows, Index count, std::uint64_t seed,
                                             const Workers& workers) {
  PrincipalComponents fitted{std::vector<double>(rows.columns), Matrix(rows.columns, 0), {}};
  if (rows.rows == 0) return fitted;
  // Taken about the first row, so that a constant column has exactly no variance.
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.columns; ++j) fitted.mean[j] += rows(i, j) - rows(0, j);
  }
  for (Index j = 0; j < rows.columns; ++j) {
    fitted.mean[j] = rows(0, j) + fitted.mean[j] / double(rows.rows);
  }

  const Eigenpairs pairs =
      rows.columns <= 512 ? symmetric_eigenpairs(sum_over_rows(rows, fitted.mean, workers, gram))
                          : leading_scatter_pairs(rows, fitted.mean, count, seed, workers);

  std::vector<std::int32_t> kept;
  for (auto i = std::int32_t(pairs.values.size()) - 1; i >= 0 && std::ssize(kept) < count; --i) {
    if (!(pairs.values[i] > 1e-12 * pairs.values.back())) break;
    kept.push_back(i);
    fitted.variance.push_back(pairs.values[i] / double(rows.rows));
  }
  fitted.axes = transpose(take_rows(pairs.vectors, kept));
  return fitted;
}

Matrix PrincipalComponents::apply(ConstMatrix rows, const Workers& workers) const {
  Matrix result(rows.rows, axes.columns);
  workers.for_blocks(rows.rows, 64, [&](Block block) {
    const Matrix part = project(centred_rows(rows, mean, block.begin, block.end), axes);
    std::ranges::copy(part.values, result.row(block.begin).data());
  });
  return result;
}

void PrincipalComponents::save(WritableArrays& model, const std::string& prefix) const {
  model.put_vector(prefix + ".mean", mean);
  model.put_matrix(prefix + ".axes", axes.view());
  model.put_vector(prefix + ".variance", variance);
}

PrincipalComponents PrincipalComponents::load(const Arrays& model, Index columns,
                                              const std::string& prefix) {
  const auto mean = model.vector(prefix + ".mean", columns);
  const auto axes = model.matrix(prefix + ".axes", columns);
  const auto variance = model.vector(prefix + ".variance", axes.columns);
  return {{mean.begin(), mean.end()}, Matrix(axes), {variance.begin(), variance.end()}};
}

}  // namespace graphad
