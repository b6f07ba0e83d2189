#include "plugins/connectivity/metric.hpp"

#include <cmath>

#include "linalg/dense.hpp"
#include "support/classes.hpp"

namespace graphad::connectivity {
namespace {

struct Scatter {
  Matrix within;   ///< Of the rows about their class means.
  Matrix between;  ///< Classes by columns: each mean less the overall one, times sqrt(its rows).
};

/// Subtracts the mean row, and returns it.
std::vector<double> centre_rows(Matrix& rows) {
  std::vector<double> mean(rows.columns);
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.columns; ++j) mean[j] += rows(i, j) / double(rows.rows);
  }
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.columns; ++j) rows(i, j) -= mean[j];
  }
  return mean;
}

Scatter scatter_of(ConstMatrix points, std::span<const std::int32_t> label, Index classes) {
  auto labelled = take_rows(points, labelled_rows(label));
  const auto overall = centre_rows(labelled);
  Scatter scatter{Matrix(points.columns, points.columns), Matrix(classes, points.columns)};
  const auto members = rows_by_class(label, classes);
  for (Index c = 0; c < classes; ++c) {
    if (members[c].empty()) continue;
    auto own = take_rows(points, members[c]);
    const auto mean = centre_rows(own);
    multiply_into(scatter.within.view(), own, own, Transposed::left, 1, 1);
    for (Index j = 0; j < points.columns; ++j) {
      scatter.between(c, j) = (mean[j] - overall[j]) * std::sqrt(double(own.rows));
    }
  }
  return scatter;
}

/// The Cholesky factor of `spread`, scaled to a mean variance of 1, plus `ridge` times I.
Matrix ridged_factor(Matrix spread, double ridge) {
  constexpr double rounding = 1e-18;  // The points are of order 1.
  double trace = 0;
  for (Index j = 0; j < spread.rows; ++j) trace += spread(j, j);
  for (double& entry : spread.values) entry *= trace > rounding ? double(spread.rows) / trace : 0;
  for (Index j = 0; j < spread.rows; ++j) spread(j, j) += ridge;
  return cholesky(spread).value();
}

Matrix whitening_of(const Matrix& within) {
  Matrix map(within.rows, within.rows);
  for (Index j = 0; j < map.rows; ++j) map(j, j) = 1;
  solve_lower(ridged_factor(within, 0.05 / 0.95), map.view());
  return map;
}

}  // namespace

Matrix whitening_map(ConstMatrix points, std::span<const std::int32_t> label, Index classes) {
  return whitening_of(scatter_of(points, label, classes).within);
}

Matrix stretching_map(ConstMatrix points, std::span<const std::int32_t> label, Index classes) {
  const auto scatter = scatter_of(points, label, classes);
  const auto whiten = whitening_of(scatter.within);
  // The ridge keeps some weight on every direction: a class need not be one round cloud.
  return multiply(whiten, ridged_factor(gram(multiply(scatter.between, whiten)), 0.3));
}

Matrix rank_table(ConstMatrix points) {
  Matrix table(points.columns, std::min<Index>(points.rows, 2048));
  for (Index j = 0; j < points.columns; ++j) {
    auto sorted = take_column(points, j);
    std::ranges::sort(sorted);
    for (Index level = 0; level < table.columns; ++level) {
      table(j, level) = sorted[(2 * level + 1) * points.rows / (2 * table.columns)];
    }
  }
  return table;
}

void replace_by_ranks(ConstMatrix table, MatrixView<double> points) {
  const auto levels = double(std::max<Index>(table.columns, 1));
  for (Index j = 0; j < points.columns; ++j) {
    const auto sorted = table.row(j);
    for (Index i = 0; i < points.rows; ++i) {
      const auto ties = std::ranges::equal_range(sorted, points(i, j));
      points(i, j) = (double(ties.begin() - sorted.begin()) + double(ties.size()) / 2) / levels;
    }
  }
}

}  // namespace graphad::connectivity
