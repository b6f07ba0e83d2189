// A random forest (Breiman 2001) whose out-of-bag votes hold each row's own label out.
#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad::baselines {

struct ForestOptions {
  Index trees = 0;
  Index leaf = 0;    ///< The fewest distinct rows in a leaf.
  Index sample = 0;  ///< The most draws for one tree, which bounds its cost.
  std::uint64_t seed = 0;
};

/// Grows trees by Gini gain on the labelled rows, and stores them in `model`. Each split tries
/// sqrt(columns) columns, cut at up to 255 quantiles. Returns, for each tree, which rows it drew.
std::vector<std::vector<bool>> grow_forest(ConstMatrix points, std::span<const std::int32_t> label,
                                           Index classes, const ForestOptions& options,
                                           const Workers& workers, WritableArrays& model);

/// Fills `shares`, zeroed rows by classes, with the mean class shares of the leaves that each row
/// reaches. A tree that drew a row does not vote on it; `drawn` is empty for new rows.
/// Throws Error if the model is malformed.
void forest_votes(const Arrays& model, ConstMatrix points,
                  const std::vector<std::vector<bool>>& drawn, const Workers& workers,
                  MatrixView<double> shares);

}  // namespace graphad::baselines
