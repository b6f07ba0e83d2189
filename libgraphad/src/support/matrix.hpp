#pragma once

#include <graphad/arrays.hpp>

namespace graphad {

using ConstMatrix = MatrixView<const double>;

/// A row-major matrix that owns its numbers. Keeps Eigen out of headers.
struct Matrix {
  Index rows = 0;
  Index columns = 0;
  std::vector<double> values;

  Matrix() = default;
  Matrix(Index height, Index width, double fill = 0)
      : rows(height), columns(width), values(height * width, fill) {}
  Matrix(std::initializer_list<std::initializer_list<double>> lines)
      : rows(Index(lines.size())), columns(rows == 0 ? 0 : Index(lines.begin()->size())) {
    for (const auto line : lines) values.insert(values.end(), line);
  }
  explicit Matrix(ConstMatrix other)
      : rows(other.rows),
        columns(other.columns),
        values(other.flat().begin(), other.flat().end()) {}

  [[nodiscard]] double& operator()(Index i, Index j) { return values[i * columns + j]; }
  [[nodiscard]] double operator()(Index i, Index j) const { return values[i * columns + j]; }
  [[nodiscard]] std::span<double> row(Index i) { return view().row(i); }
  [[nodiscard]] std::span<const double> row(Index i) const { return view().row(i); }
  [[nodiscard]] MatrixView<double> view() { return {values.data(), rows, columns}; }
  [[nodiscard]] ConstMatrix view() const { return {values.data(), rows, columns}; }
  operator ConstMatrix() const { return view(); }
};

[[nodiscard]] inline Matrix take_rows(ConstMatrix matrix, std::span<const std::int32_t> rows) {
  Matrix taken(Index(rows.size()), matrix.columns);
  for (Index i = 0; i < taken.rows; ++i) {
    std::copy_n(matrix.row(rows[i]).begin(), matrix.columns, taken.row(i).begin());
  }
  return taken;
}

[[nodiscard]] inline std::vector<double> take_column(ConstMatrix matrix, Index column) {
  std::vector<double> taken(matrix.rows);
  for (Index i = 0; i < matrix.rows; ++i) taken[i] = matrix(i, column);
  return taken;
}

}  // namespace graphad
