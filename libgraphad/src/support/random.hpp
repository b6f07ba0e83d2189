#pragma once

#include <graphad/arrays.hpp>
#include <utility>

namespace graphad {

/// SplitMix64 with its own distributions: those of the standard library differ between vendors.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  /// An independent stream for each item, so that work can be shared among threads in any way.
  Random(std::uint64_t seed, std::uint64_t item) : state_(mix(mix(seed + increment) ^ mix(item))) {}

  std::uint64_t bits() { return mix(state_ += increment); }
  /// In [0, 1).
  double uniform() { return double(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, bound).
  Index below(Index bound) { return Index(uniform() * double(bound)); }
  double normal();

  template <class Range>
  void shuffle(Range& items) {
    for (auto i = Index(items.size()); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }
  /// min(count, bound) distinct numbers below `bound`, in random order. Costs O(count).
  std::vector<std::int32_t> sample(Index bound, Index count);

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

/// A fold below `folds` for each labelled row, even within each class; -1 where the label is
/// unknown.
[[nodiscard]] std::vector<std::int32_t> stratified_folds(std::span<const std::int32_t> labels,
                                                         Index folds, std::uint64_t seed);

}  // namespace graphad
