// Linear maps after which distance says more about the class.
#pragma once

#include "support/matrix.hpp"

namespace graphad::connectivity {

/// The map M (rows times M) that makes the spread within classes round: R'^-1, where R R' is the
/// pooled covariance, shrunk by 5% towards a sphere. Only a scaling if the classes have no spread.
/// Rows labelled -1 are left out. Cubic in the columns.
[[nodiscard]] Matrix whitening_map(ConstMatrix points, std::span<const std::int32_t> label,
                                   Index classes);

/// Whitens, and then stretches the directions in which the class means differ.
[[nodiscard]] Matrix stretching_map(ConstMatrix points, std::span<const std::int32_t> label,
                                    Index classes);

/// Columns by levels: at most 2048 evenly spaced order statistics of each column.
[[nodiscard]] Matrix rank_table(ConstMatrix points);
/// Replaces each value by the share of its column's table that is smaller, ties counting half.
void replace_by_ranks(ConstMatrix table, MatrixView<double> points);

}  // namespace graphad::connectivity
