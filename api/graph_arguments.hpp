// Checks what callers hand to the graph layer, and turns it into the library's own types.
#pragma once

#include <graphad/graph.hpp>

#include "graph/csr.hpp"

namespace graphad {

/// A symmetric matrix, apart into its diagonal and the sizes of its other entries.
struct SplitMatrix {
  Csr graph;
  std::vector<double> diagonal;
};

enum class OffDiagonal : std::uint8_t { weights, negated_weights };

/// Throws Error unless the matrix is well formed, finite and symmetric to within rounding, and
/// its entries off the diagonal have the stated sign.
[[nodiscard]] SplitMatrix split_symmetric(const CsrMatrix& matrix, OffDiagonal entries);

/// Throws Error if an end is no node, or a weight is negative or not finite.
[[nodiscard]] Csr checked_adjacency(const GraphView& graph);

/// Throws Error unless every entry is a number of moderate size, whose square is finite.
void require_moderate(MatrixView<const double> matrix, std::string_view name);

/// Throws Error with the code "bad_argument" and this message, unless the condition holds.
void require_argument(bool holds, std::string_view message);

}  // namespace graphad
