#pragma once

#include <graphad/arrays.hpp>

namespace graphad::report {

/// As much of one graph of a collection as can be drawn.
struct Sketch {
  Index nodes = 0;  ///< Of the whole graph, like `edges`.
  Index edges = 0;
  Index drawn = 0;
  std::vector<std::pair<Index, Index>> links{};
  std::vector<std::int32_t> kinds{};  ///< Of each drawn node; empty if the graphs have none.
};

[[nodiscard]] Sketch sketch_of(const Arrays& subgraphs, Index row);

}  // namespace graphad::report
