#pragma once

#include <graphad/plugin.hpp>

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad::harmonic {

/// A graph's weights after the parameters "weights", "normalise" and "rescale", with the figures
/// that it takes to treat the links of new rows in the same way.
struct WeightedGraph {
  Csr graph;
  double typical_weight = 1;    ///< The unit of logarithmic weights.
  std::vector<double> degrees;  ///< Before normalising; empty if that is off.
  double unit = 1;              ///< The factor that brought the mean degree to 1.

  void save_weighting(WritableArrays& model) const;
};

/// The input "graph" after the parameter "weights" alone.
[[nodiscard]] WeightedGraph read_weights(const Call& call);
[[nodiscard]] WeightedGraph weighted_graph(const Call& call);

/// New rows' edges to the rows that a kNN graph was learnt on.
struct Links {
  MatrixView<const std::int32_t> row;
  Matrix weight;
};

/// The links of the input "graph", weighted as the model says. Checks them against the model.
[[nodiscard]] Links weighted_links(const Call& call, Index reference_rows);

}  // namespace graphad::harmonic
