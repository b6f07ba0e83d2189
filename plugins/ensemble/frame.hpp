// The coordinates in which distances between rows are measured.
#pragma once

#include <graphad/plugin.hpp>

#include "support/scaling.hpp"

namespace graphad::ensemble {

/// Puts the median row at the origin and, if the step's `standardise` says so, scales each column
/// to unit deviation. A step that is learning first saves it in the model.
[[nodiscard]] Scaling frame_of(const Call& call, ConstMatrix rows);

/// A random sample of the rows, in the frame.
[[nodiscard]] Matrix sample_in(const Scaling& frame, ConstMatrix rows, Index count,
                               std::uint64_t seed);

/// The given share of the rows, and at least one if there is any, with the smallest sizes.
[[nodiscard]] Matrix smallest_rows(ConstMatrix rows, std::span<const double> sizes, double share);

[[nodiscard]] std::vector<double> squared_norms(ConstMatrix rows);

}  // namespace graphad::ensemble
