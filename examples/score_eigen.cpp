// Finds the odd row of an Eigen matrix, and builds the Laplacian of the rows' kNN graph.
#include <graphad/eigen.hpp>
#include <iostream>

int main() {
  Eigen::MatrixXd points = Eigen::MatrixXd::Random(300, 4);
  points.row(17).setConstant(9.5);

  const auto result = graphad::detect({.table = graphad::frame_of(points)});
  std::cout << "odd row\t" << result.ranked().front() << '\n';

  const auto graph = graphad::knn_graph(points, {.with = R"({"k": 5})"});
  const Eigen::SparseMatrix<double> laplacian = graphad::sparse_of(graphad::laplacian(graph));
  std::cout << "trace\t" << laplacian.diagonal().sum() << '\n';
  std::cout << "weight\t" << graphad::sparse_of(graph).sum() << '\n';
}
