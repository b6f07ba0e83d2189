#pragma once

#include "graph/csr.hpp"

namespace graphad {

/// The W of a Laplacian: an edge counts in both directions, parallel edges are summed, and
/// self-loops and edges of weight 0 are left out. Throws Error for a negative weight, naming the
/// edge by `ids`.
[[nodiscard]] Csr adjacency_of(const GraphView& graph, TextView ids, const Workers& workers = {});

/// Removes the entries of weight 0.
void drop_weightless(Csr& graph);

/// W becomes D^-1/2 W D^-1/2, for the given degrees.
void normalise_by_degree(Csr& graph, std::span<const double> degrees);

enum class LaplacianKind : std::uint8_t {
  combinatorial,  ///< D - W
  normalised,     ///< I - D^-1/2 W D^-1/2
  random_walk,    ///< I - D^-1 W
};

/// A square matrix in the same layout, with its diagonal. An isolated node has an empty row in
/// every kind, so that each component gives one eigenvalue of 0.
[[nodiscard]] Csr laplacian_of(const Csr& adjacency, LaplacianKind kind);

}  // namespace graphad
