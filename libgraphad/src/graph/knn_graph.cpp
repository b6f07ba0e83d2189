#include <cmath>

#include "graph/knn.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

double reach_of(const Neighbours& neighbours, Index row) {
  return neighbours.k == 0 ? 0 : neighbours.distances2(row).back();
}

GaussianKernel fit_kernel(const Neighbours& neighbours, const KernelOptions& options) {
  GaussianKernel kernel;
  std::vector<double> positive;
  for (Index i = 0; i < neighbours.rows; ++i) {
    kernel.reach.push_back(reach_of(neighbours, i));
    if (kernel.reach.back() > 0) positive.push_back(kernel.reach.back());
  }
  const double typical = positive.empty() ? 1 : std::max(median(std::move(positive)), 1e-300);
  kernel.least_reach = 0.001 * typical;
  for (double& reach : kernel.reach) reach = std::max(reach, kernel.least_reach);
  kernel.width = options.width;
  if (options.global) kernel.bandwidth = options.bandwidth > 0 ? options.bandwidth : typical;
  return kernel;
}

/// The larger of a pair's two directions. They are equal, so one that is listed twice counts once.
Csr union_of_directions(const Neighbours& neighbours, const Matrix& weights,
                        const Workers& workers) {
  std::vector<std::int32_t> source(neighbours.index.size());
  workers.for_blocks(neighbours.rows, 4096, [&](Block block) {
    for (Index entry = block.begin * neighbours.k; entry < block.end * neighbours.k; ++entry) {
      const auto row = std::int32_t(entry / neighbours.k);
      const std::int32_t other = neighbours.index[entry];
      const bool repeated = other < row && std::ranges::count(neighbours.of(other), row) > 0;
      source[entry] = repeated ? other : row;  // As a self-loop it is dropped.
    }
  });
  return csr_of({neighbours.rows, false, source, neighbours.index, weights.values}, Direction::both,
                workers);
}

}  // namespace

std::vector<double> feature_weights(ConstMatrix rows, std::span<const std::int32_t> labels,
                                    const Workers& workers) {
  std::vector<std::int32_t> known;
  std::vector<double> sizes;
  for (std::int32_t i = 0; i < rows.rows; ++i) {
    if (labels[i] < 0) continue;
    known.push_back(i);
    if (labels[i] >= std::ssize(sizes)) sizes.resize(labels[i] + 1);
    ++sizes[labels[i]];
  }

  std::vector<double> weights(rows.columns);
  workers.for_each(rows.columns, [&](Index column) {
    std::vector<double> values(known.size());
    for (std::size_t i = 0; i < known.size(); ++i) values[i] = rows(known[i], column);
    const auto ranks = average_ranks(values);
    std::vector<double> rank_sums(sizes.size());
    for (std::size_t i = 0; i < known.size(); ++i) rank_sums[labels[known[i]]] += ranks[i];
    for (std::size_t c = 0; c < sizes.size(); ++c) {
      const double pairs = sizes[c] * (double(known.size()) - sizes[c]);
      if (pairs == 0) continue;
      const double auc = (rank_sums[c] - sizes[c] * (sizes[c] + 1) / 2) / pairs;
      weights[column] = std::max(weights[column], std::abs(2 * auc - 1));
    }
  });
  if (std::ranges::count(weights, 0.0) == rows.columns) std::ranges::fill(weights, 1);
  return weights;
}

Matrix GaussianKernel::weights(const Neighbours& neighbours) const {
  Matrix result(neighbours.rows, neighbours.k);
  for (Index i = 0; i < neighbours.rows; ++i) {
    const double own = std::sqrt(std::max(reach_of(neighbours, i), least_reach));
    for (Index j = 0; j < neighbours.k; ++j) {
      const double other = std::sqrt(reach[neighbours.of(i)[j]]);
      const double scale = bandwidth > 0 ? bandwidth : width * (own * other);
      // The cap keeps underflow from deleting an edge.
      result(i, j) = unit * std::exp(-std::fmin(neighbours.distances2(i)[j] / scale, 600));
    }
  }
  return result;
}

void GaussianKernel::save(WritableArrays& model) const {
  model.put_vector("kernel.reach", reach);
  model.put_scalar("kernel.least_reach", least_reach);
  model.put_scalar("kernel.width", width);
  model.put_scalar("kernel.bandwidth", bandwidth);
  model.put_scalar("kernel.unit", unit);
}

GaussianKernel GaussianKernel::load(const Arrays& model, Index rows) {
  const auto reach = model.vector("kernel.reach", rows);
  GaussianKernel kernel{{reach.begin(), reach.end()},
                        model.scalar("kernel.least_reach"),
                        model.scalar("kernel.width"),
                        model.scalar("kernel.bandwidth"),
                        model.scalar("kernel.unit")};
  const auto positive = [](double x) { return x > 0 && std::isfinite(x); };
  if (!std::ranges::all_of(reach, positive) || !positive(kernel.least_reach) ||
      !positive(kernel.width) || !positive(kernel.unit)) {
    throw Error("bad_model", "the model's kernel has a scale that is not positive; fit it again");
  }
  return kernel;
}

GaussianGraph gaussian_graph(const Neighbours& neighbours, const KernelOptions& options,
                             const Workers& workers) {
  GaussianGraph made{{}, fit_kernel(neighbours, options)};
  made.graph = union_of_directions(neighbours, made.kernel.weights(neighbours), workers);
  made.kernel.unit = scale_to_unit_degree(made.graph);
  return made;
}

}  // namespace graphad
