// Pairs of accounts that deal with each other, as a graph oriented by busyness.
#pragma once

#include <array>
#include <atomic>
#include <graphad/arrays.hpp>
#include <memory>

namespace graphad::features {

/// All dealings of an account with one partner. Sides are 0 for out and 1 for in.
struct Tie {
  std::int32_t partner = 0;
  std::array<bool, 2> used{};
  std::array<double, 2> amount{};
};

/// Each pair of partners once, kept by the less busy of the two, so that a hub keeps a short list.
/// A tie is named by its position. Its parts lie apart, since most searches read partners alone.
class Ties {
 public:
  /// Seen from the account that keeps the tie.
  enum Mark : std::uint8_t { pays = 1, is_paid = 2, both_ways = 3, in_triangle = 4 };

  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  Ties(Index accounts, Index most_pairs);

  /// Once for each account; different accounts may be given concurrently.
  void keep(Index account, std::span<const Tie> ties);

  [[nodiscard]] Index accounts() const { return std::ssize(range_); }
  [[nodiscard]] const Range& of(Index account) const { return range_[account]; }
  [[nodiscard]] const std::int32_t* partners() const { return partner_.get(); }
  [[nodiscard]] const std::uint8_t& marks(std::uint32_t tie) const { return marks_[tie]; }
  [[nodiscard]] const std::array<double, 2>& amount(std::uint32_t tie) const {
    return amount_[tie];
  }

  /// Returns the tie's marks. Threads may mark one tie at once, as they all write the same value.
  int mark_in_triangle(std::uint32_t tie) {
    const std::atomic_ref marks(marks_[tie]);
    const auto old = marks.load(std::memory_order_relaxed);
    if ((old & in_triangle) == 0) marks.store(old | in_triangle, std::memory_order_relaxed);
    return old;
  }

 private:
  std::vector<Range> range_;
  std::atomic<std::uint32_t> size_ = 0;
  std::unique_ptr<std::int32_t[]> partner_;
  std::unique_ptr<std::uint8_t[]> marks_;
  std::unique_ptr<std::array<double, 2>[]> amount_;
};

}  // namespace graphad::features
