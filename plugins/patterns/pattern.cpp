#include "plugins/patterns/pattern.hpp"

#include <tuple>
#include <utility>

namespace graphad::patterns {

bool ranks_before(const Pattern& a, const Pattern& b) {
  if (a.score != b.score) return a.score > b.score;
  return std::tie(a.kind, a.edges) < std::tie(b.kind, b.edges);
}

void Shortlist::offer(Pattern pattern) {
  if (!wants(pattern.score)) return;
  kept_.push_back(std::move(pattern));
  if (std::ssize(kept_) >= 2 * capacity_) trim();
}

void Shortlist::trim() {
  if (std::ssize(kept_) <= capacity_) return;
  std::ranges::nth_element(kept_, kept_.begin() + (capacity_ - 1), ranks_before);
  kept_.resize(capacity_);
  floor_ = kept_.back().score;
}

std::vector<Pattern> Shortlist::take() {
  trim();
  std::ranges::sort(kept_, ranks_before);
  floor_ = -std::numeric_limits<double>::infinity();
  return std::exchange(kept_, {});
}

void Catch::absorb(Catch& other) {
  for (std::size_t kind = 0; kind < lists_.size(); ++kind) {
    for (auto& pattern : other.lists_[kind].take()) offer(std::move(pattern));
    cut_[kind] = cut_[kind] || other.cut_[kind];
  }
}

}  // namespace graphad::patterns
