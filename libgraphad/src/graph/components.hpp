#pragma once

#include "graph/csr.hpp"

namespace graphad {

struct Components {
  Index count = 0;
  std::vector<std::int32_t> of;  ///< Each node's component, numbered in order of first node.
};

/// The connected components of a symmetric graph. Every entry joins, whatever its weight.
[[nodiscard]] Components components_of(const Csr& graph);

}  // namespace graphad
