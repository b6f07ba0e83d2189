// Decision trees as plain arrays.
#pragma once

#include "support/matrix.hpp"

namespace graphad::ensemble {

/// Complete binary trees of one depth, one in each row. Node i has the children 2i + 1, for values
/// below its threshold, and 2i + 2. So there are no links that a damaged model could get wrong.
/// A leaf above the last level hands its value on to all of its descendants.
struct Trees {
  Index count = 0;
  Index depth = 0;
  std::vector<std::int32_t> column;  ///< count x splits()
  std::vector<double> threshold;     ///< count x splits()
  std::vector<double> value;         ///< count x nodes(); of an inner node, the mean of its leaves.

  Trees() = default;
  Trees(Index trees, Index levels);

  [[nodiscard]] Index splits() const { return (Index(1) << depth) - 1; }
  [[nodiscard]] Index nodes() const { return 2 * splits() + 1; }

  void set_leaf(Index tree, Index node, double leaf_value);
  void set_split(Index tree, Index node, std::int32_t split_column, double split_threshold,
                 double mean_value);

  /// The sum of the leaves that the row reaches. Each change of value on the way down is added to
  /// the `credit` of the column that was asked about.
  [[nodiscard]] double sum(std::span<const double> row, std::span<double> credit) const;

  void save(WritableArrays& model, const std::string& prefix) const;
  /// Throws Error unless the trees are sound for rows of this many columns.
  [[nodiscard]] static Trees load(const Arrays& model, const std::string& prefix, Index columns);
};

}  // namespace graphad::ensemble
