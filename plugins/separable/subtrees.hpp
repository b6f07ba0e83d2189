// How alike two graphs are, by the neighbourhoods of their nodes.
#pragma once

#include "graph/csr.hpp"

namespace graphad::separable {

/// A hash of each node's Weisfeiler-Lehman colour after 0 to `depth` rounds. Repeats of a colour
/// are numbered before hashing, so that two graphs share as many hashes as they can pair off nodes.
/// `kinds` may be empty. A root starts with a colour of its own.
[[nodiscard]] std::vector<Index> subtree_hashes(const Csr& graph,
                                                std::span<const std::int32_t> kinds, bool rooted,
                                                Index depth);

/// The hashes of some reference graphs, sorted for look-up.
class SubtreeIndex {
 public:
  /// Adds an index to the model, for the constructor to read.
  static void save(WritableArrays& model, const std::vector<std::vector<Index>>& references);
  SubtreeIndex(const Arrays& model, Index references);

  /// For each reference, the hashes that both have over those that either has. That is the optimal
  /// assignment kernel (Kriege, Giscard and Wilson 2016) in Tanimoto's normalisation.
  [[nodiscard]] std::vector<double> similarities(std::span<const Index> hashes) const;

 private:
  std::span<const Index> hash_;
  std::span<const std::int32_t> owner_;
  std::vector<double> size_;
};

}  // namespace graphad::separable
