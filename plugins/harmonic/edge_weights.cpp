#include "plugins/harmonic/edge_weights.hpp"

#include <cmath>
#include <numeric>

#include "graph/laplacian.hpp"
#include "support/statistics.hpp"

namespace graphad::harmonic {
namespace {

/// Measured against a typical weight, so that the currency does not matter.
void take_logarithms(std::span<double> weights, double typical) {
  for (double& weight : weights) weight = std::log1p(std::min(weight / typical, 1e300));
}

}  // namespace

void WeightedGraph::save_weighting(WritableArrays& model) const {
  model.put_scalar("weighting.typical", typical_weight);
  model.put_vector("weighting.degrees", degrees);
  model.put_scalar("weighting.unit", unit);
}

WeightedGraph read_weights(const Call& call) {
  const Port input = call.input("graph");
  GraphView edges = input.graph();
  const bool binary = call.is("weights", "binary");
  if (binary) edges.weight = {};

  WeightedGraph weighted{adjacency_of(edges, input.ids(), workers_of(call))};
  if (binary) std::ranges::fill(weighted.graph.weight, 1);
  if (call.is("weights", "log") && weighted.graph.entries() > 0) {
    weighted.typical_weight = median(weighted.graph.weight);
    take_logarithms(weighted.graph.weight, weighted.typical_weight);
    drop_weightless(weighted.graph);
  }
  return weighted;
}

WeightedGraph weighted_graph(const Call& call) {
  WeightedGraph weighted = read_weights(call);
  if (call.flag("normalise")) {
    weighted.degrees = weighted_degrees(weighted.graph);
    normalise_by_degree(weighted.graph, weighted.degrees);
  }
  if (call.flag("rescale")) {
    weighted.unit = scale_to_unit_degree(weighted.graph);
  } else if (std::ranges::any_of(weighted.graph.weight, [](double w) { return w > 1e100; })) {
    throw Error("weight_overflow", "weights above 1e100 need \"rescale\" to be true");
  }
  drop_weightless(weighted.graph);  // Scaling may have rounded some away.
  return weighted;
}

Links weighted_links(const Call& call, Index reference_rows) {
  const Port input = call.input("graph");
  const Port model = call.model();
  const auto rows = input.matrix<std::int32_t>("link.row", input.rows());
  Links links{rows, Matrix(input.matrix("link.weight", rows.rows, rows.columns))};
  const auto is_known = [&](std::int32_t row) { return row >= 0 && row < reference_rows; };
  if (!std::ranges::all_of(rows.flat(), is_known)) {
    throw Error("bad_model", "the graph links to rows that the model lacks; fit it again");
  }

  auto& weights = links.weight.values;
  if (call.is("weights", "binary")) std::ranges::fill(weights, 1);
  if (call.is("weights", "log")) take_logarithms(weights, model.scalar("weighting.typical"));
  if (call.flag("normalise")) {
    const auto degrees = model.vector("weighting.degrees", reference_rows);
    for (Index i = 0; i < rows.rows; ++i) {
      const auto own = links.weight.row(i);
      const double root = std::sqrt(std::accumulate(own.begin(), own.end(), 0.0));
      for (Index j = 0; j < rows.columns; ++j) {
        if (own[j] > 0) own[j] /= root * std::sqrt(degrees[rows(i, j)]);
      }
    }
  }
  const double unit = model.scalar("weighting.unit");
  for (double& weight : weights) {
    weight *= unit;
    if (weight < 0 || !std::isfinite(weight)) {
      throw Error("bad_model", "the model gives a link a weight out of range; fit it again");
    }
  }
  return links;
}

}  // namespace graphad::harmonic
