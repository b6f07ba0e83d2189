// What label_doubt says about a row beside its score.
#pragma once

#include <array>
#include <graphad/views.hpp>

#include "graph/csr.hpp"

namespace graphad::connectivity {

/// The labelled neighbours of one row, measured against its own label.
struct Dissent {
  static constexpr Index shown = 3;

  Index labelled = 0;
  Index disagreeing = 0;
  std::array<std::int32_t, shown> nearest{-1, -1, -1};  ///< Those that disagree, heaviest first.

  [[nodiscard]] static Dissent of(const Csr& graph, std::span<const std::int32_t> label, Index row);
};

}  // namespace graphad::connectivity
