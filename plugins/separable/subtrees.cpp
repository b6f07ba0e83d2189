#include "plugins/separable/subtrees.hpp"

#include "support/random.hpp"

namespace graphad::separable {

std::vector<Index> subtree_hashes(const Csr& graph, std::span<const std::int32_t> kinds,
                                  bool rooted, Index depth) {
  std::vector<std::uint64_t> colour(graph.nodes());
  for (Index node = 0; node < graph.nodes(); ++node) {
    colour[node] = Random(kinds.empty() ? 0 : kinds[node], rooted && node == 0 ? 1 : 0).bits();
  }
  std::vector<Index> hashes;
  std::vector<std::uint64_t> next(graph.nodes());
  for (Index round = 0; round <= depth; ++round) {
    for (Index node = 0; node < graph.nodes(); ++node) {
      std::uint64_t around = 0;
      for (const auto other : graph.neighbours(node)) around += colour[other];
      next[node] = Random(colour[node], around).bits();
    }
    std::ranges::sort(colour);
    for (Index k = 0, repeat = 0; k < graph.nodes(); ++k) {
      repeat = k > 0 && colour[k] == colour[k - 1] ? repeat + 1 : 0;
      hashes.push_back(Index(colour[k] + std::uint64_t(repeat)));
    }
    colour.swap(next);
  }
  return hashes;
}

void SubtreeIndex::save(WritableArrays& model, const std::vector<std::vector<Index>>& references) {
  std::vector<std::pair<Index, std::int32_t>> entries;
  for (std::int32_t owner = 0; owner < std::ssize(references); ++owner) {
    for (const Index hash : references[owner]) entries.emplace_back(hash, owner);
  }
  std::ranges::sort(entries);
  const auto hash = model.add_vector<Index>("subtree.hash", std::ssize(entries));
  const auto owner = model.add_vector<std::int32_t>("subtree.owner", std::ssize(entries));
  for (Index k = 0; k < std::ssize(entries); ++k) std::tie(hash[k], owner[k]) = entries[k];
}

SubtreeIndex::SubtreeIndex(const Arrays& model, Index references)
    : hash_(model.vector<Index>("subtree.hash")),
      owner_(model.vector<std::int32_t>("subtree.owner", std::ssize(hash_))),
      size_(references) {
  const auto is_reference = [&](std::int32_t owner) { return owner >= 0 && owner < references; };
  if (!std::ranges::is_sorted(hash_) || !std::ranges::all_of(owner_, is_reference)) {
    throw Error("bad_model", "the model's subtrees are damaged; fit it again");
  }
  for (const auto owner : owner_) ++size_[owner];
}

std::vector<double> SubtreeIndex::similarities(std::span<const Index> hashes) const {
  std::vector<double> shared(size_.size());
  for (const Index hash : hashes) {
    Index k = std::ranges::lower_bound(hash_, hash) - hash_.begin();
    for (; k < std::ssize(hash_) && hash_[k] == hash; ++k) ++shared[owner_[k]];
  }
  for (std::size_t k = 0; k < shared.size(); ++k) {
    shared[k] /= std::max(size_[k] + double(hashes.size()) - shared[k], 1.0);
  }
  return shared;
}

}  // namespace graphad::separable
