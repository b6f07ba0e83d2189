// Solves a Laplacian system of one's own, and compares the answer with a dense solve.
#include <Eigen/Cholesky>
#include <boost/graph/adjacency_list.hpp>
#include <graphad/boost.hpp>
#include <graphad/eigen.hpp>
#include <iostream>

struct Wire {
  double conductance = 0;
};

int main() try {
  constexpr int n = 300;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, Wire> net(
      n);
  for (int i = 0; i < n; ++i) {
    add_edge(i, (i + 1) % n, {0.5 + i % 7}, net);
    add_edge(i, (i * i + 3) % n, {0.25}, net);
  }
  const auto adjacency = graphad::to_csr(net, get(&Wire::conductance, net));
  const Eigen::SparseMatrix<double> laplacian =
      graphad::sparse_of(graphad::laplacian_matrix(adjacency));

  // (L + 0.01 I) X = B, factorised once.
  const graphad::LaplacianSolver solver(graphad::to_csr(laplacian), {.shift = {0.01}});
  const Eigen::MatrixXd right = Eigen::MatrixXd::Random(n, 20);
  const Eigen::MatrixXd x = graphad::dense_of(graphad::solve(solver, right));

  Eigen::MatrixXd dense = laplacian;
  dense.diagonal().array() += 0.01;
  const double difference = (x - dense.llt().solve(right)).cwiseAbs().maxCoeff();
  std::cout << "difference\t" << difference << '\n';
  return difference < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
