#include "graph/laplacian.hpp"

#include "plugins/harmonic/edge_weights.hpp"
#include "plugins/harmonic/steps.hpp"

namespace graphad::harmonic {

void run_laplacian(const Call& call) {
  auto kind = LaplacianKind::combinatorial;
  if (call.is("kind", "normalised")) kind = LaplacianKind::normalised;
  if (call.is("kind", "random_walk")) kind = LaplacianKind::random_walk;
  const Csr laplacian = laplacian_of(read_weights(call).graph, kind);

  Port output = call.output("matrix");
  const auto row = output.add_vector<std::int32_t>("row", laplacian.entries());
  for (std::int32_t node = 0; node < laplacian.nodes(); ++node) {
    std::fill_n(row.begin() + laplacian.start[node], laplacian.degree(node), node);
  }
  output.put_vector("column", laplacian.neighbour);
  output.put_vector("value", laplacian.weight);
}

}  // namespace graphad::harmonic
