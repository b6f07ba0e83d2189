// Eigen's matrices in and out. Only plain numbers reach the library, so any compiler flags will do.
#pragma once

#include <Eigen/SparseCore>
#include <graphad/graph.hpp>
#include <graphad/graphad.hpp>

namespace graphad {
namespace detail {

using EigenRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace detail

/// A copy of a matrix as a table, with the columns x0, x1 and so on.
template <class Derived>
[[nodiscard]] Frame frame_of(const Eigen::DenseBase<Derived>& matrix) {
  const detail::EigenRows rows = matrix.derived().template cast<double>();
  return frame_of({rows.data(), rows.rows(), rows.cols()});
}

template <class Derived>
[[nodiscard]] Value knn_graph(const Eigen::DenseBase<Derived>& points,
                              const StepOptions& options = {}, const Context& context = {},
                              const Registry& registry = default_registry()) {
  const detail::EigenRows rows = points.derived().template cast<double>();
  return knn_graph({rows.data(), rows.rows(), rows.cols()}, options, context, registry);
}

/// A matrix such as `laplacian` gives, or a graph's adjacency matrix.
[[nodiscard]] inline Eigen::SparseMatrix<double> sparse_of(const Value& value) {
  std::vector<Eigen::Triplet<double>> entries;
  if (value.type == "graph") {
    const auto graph = value.graph();
    for (Index edge = 0; edge < graph.edges(); ++edge) {
      const auto from = graph.source[edge];
      const auto to = graph.target[edge];
      entries.emplace_back(from, to, graph.weight_of(edge));
      if (!graph.directed && from != to) entries.emplace_back(to, from, graph.weight_of(edge));
    }
  } else {
    const auto numbers = value.vector("value");
    const auto row = value.vector<std::int32_t>("row", std::ssize(numbers));
    const auto column = value.vector<std::int32_t>("column", std::ssize(numbers));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      entries.emplace_back(row[i], column[i], numbers[i]);
    }
  }
  Eigen::SparseMatrix<double> matrix(value.row_count(), value.row_count());
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// A copy of a square matrix, entry for entry.
template <class Derived>
[[nodiscard]] CsrMatrix to_csr(const Eigen::SparseMatrixBase<Derived>& matrix) {
  if (matrix.rows() != matrix.cols()) throw Error("bad_argument", "matrix: must be square");
  Eigen::SparseMatrix<double, Eigen::RowMajor, Index> rows;
  rows = matrix.derived().template cast<double>();
  rows.makeCompressed();
  return {{rows.outerIndexPtr(), rows.outerIndexPtr() + rows.rows() + 1},
          {rows.innerIndexPtr(), rows.innerIndexPtr() + rows.nonZeros()},
          {rows.valuePtr(), rows.valuePtr() + rows.nonZeros()}};
}

[[nodiscard]] inline Eigen::SparseMatrix<double> sparse_of(const CsrMatrix& csr) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(csr.value.size());
  for (int row = 0; row < csr.size(); ++row) {
    for (Index entry = csr.start[row]; entry < csr.start[row + 1]; ++entry) {
      entries.emplace_back(row, csr.column[entry], csr.value[entry]);
    }
  }
  Eigen::SparseMatrix<double> matrix(csr.size(), csr.size());
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

[[nodiscard]] inline Eigen::MatrixXd dense_of(const NodeValues& result) {
  return Eigen::Map<const detail::EigenRows>(result.values.data(), result.rows, result.columns);
}

template <class Derived>
[[nodiscard]] CsrMatrix knn_adjacency(const Eigen::DenseBase<Derived>& points,
                                      const KnnOptions& options = {}, const Context& context = {}) {
  const detail::EigenRows rows = points.derived().template cast<double>();
  return knn_adjacency({rows.data(), rows.rows(), rows.cols()}, options, context);
}

template <class Derived>
[[nodiscard]] NodeValues solve(const LaplacianSolver& solver,
                               const Eigen::DenseBase<Derived>& right,
                               const Context& context = {}) {
  const detail::EigenRows rows = right.derived().template cast<double>();
  return solver.solve({rows.data(), rows.rows(), rows.cols()}, context);
}

}  // namespace graphad
