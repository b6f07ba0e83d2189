// Chooses size buckets, and the examples that each learns from.
#pragma once

#include "plugins/separable/bucket.hpp"
#include "plugins/separable/collection.hpp"
#include "plugins/separable/ordering.hpp"

namespace graphad::separable {

/// A smaller graph has no room for a ring or a clique.
constexpr Index fewest_nodes_to_plant = 4;

/// The rows of one range of sizes.
struct SizeRange {
  Index size = 0;                               ///< The largest.
  std::vector<std::vector<std::int32_t>> rows;  ///< For each group.
};

/// Sorts the rows whose group is not -1 into ranges in which the largest size is at most 1.5 times
/// the smallest, and merges a range that is short of some group with its neighbour. Sizes count as
/// at most `max_nodes`.
[[nodiscard]] std::vector<SizeRange> size_ranges(const Collection& collection,
                                                 std::span<const std::int32_t> group, Index groups,
                                                 Index max_nodes);

/// A sample from a range, in which the first `rows.size()` examples are the user's own subgraphs.
struct Training {
  Examples examples;
  std::vector<std::int32_t> rows;
};

/// At most `most` examples of each group.
[[nodiscard]] Training labelled_training(const Collection& collection, const SignalForm& form,
                                         const SizeRange& range, Index most, std::uint64_t seed);

/// From a range of one group, three: the subgraphs as they are, each with a ring, and each with a
/// clique. A copy shares its original's fold.
[[nodiscard]] Training planted_training(const Collection& collection, const SignalForm& form,
                                        const SizeRange& range, Index most, std::uint64_t seed);

}  // namespace graphad::separable
