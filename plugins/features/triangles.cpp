#include "plugins/features/triangles.hpp"

namespace graphad::features {
namespace {

/// Tuning only: the search waits on memory more than it computes, so it asks early for the lists
/// of the coming accounts' partners. Unless inlined, g++ drops the call as having no effect.
[[gnu::always_inline]] inline void prefetch_after(const Ties& ties, Index account) {
  if (account + 3 >= ties.accounts()) return;
  const auto* partner = ties.partners();
  for (auto [tie, end] = ties.of(account + 3); tie < end; ++tie) {
    __builtin_prefetch(&ties.of(partner[tie]));
  }
  for (auto [tie, end] = ties.of(account + 1); tie < end; ++tie) {
    __builtin_prefetch(partner + ties.of(partner[tie]).begin);
    __builtin_prefetch(partner + ties.of(partner[tie]).end);
  }
}

/// The ties of the range that lead to a marked account. Without a branch, which would be a guess.
std::span<const std::uint32_t> ties_to_marked(Ties::Range range, const std::int32_t* partner,
                                              const std::uint8_t* marked, std::uint32_t* space) {
  auto* next = space;
#pragma GCC unroll 4
  for (std::size_t tie = range.begin; tie < range.end; ++tie) {
    *next = std::uint32_t(tie);
    next += marked[partner[tie]];
  }
  return {space, next};
}

}  // namespace

TriangleFinder::TriangleFinder(const Ties& ties)
    : ties_(ties),
      is_partner_(ties.accounts()),
      tie_to_(ties.accounts()),
      closing_(std::make_unique_for_overwrite<std::uint32_t[]>(ties.accounts())) {}

std::span<const Triangle> TriangleFinder::from(Index account) {
  prefetch_after(ties_, account);
  const auto* partner = ties_.partners();
  const auto [begin, end] = ties_.of(account);
  triangles_.clear();
  if (end - begin < 2) return {};

  for (auto tie = begin; tie < end; ++tie) is_partner_[partner[tie]] = 1;
  for (auto ab = begin; ab < end; ++ab) {
    for (const auto bc :
         ties_to_marked(ties_.of(partner[ab]), partner, is_partner_.data(), closing_.get())) {
      __builtin_prefetch(&ties_.marks(bc));
      __builtin_prefetch(&ties_.amount(bc));
      triangles_.push_back({ab, bc, 0});
    }
  }
  for (auto tie = begin; tie < end; ++tie) is_partner_[partner[tie]] = 0;

  // Few accounts have a triangle, so the third tie is looked up only now.
  if (triangles_.empty()) return {};
  for (auto tie = begin; tie < end; ++tie) tie_to_[partner[tie]] = tie;
  for (auto& triangle : triangles_) triangle.ac = tie_to_[partner[triangle.bc]];
  return triangles_;
}

}  // namespace graphad::features
