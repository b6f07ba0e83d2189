#pragma once

#include <graphad/arrays.hpp>

namespace graphad::patterns {

/// Counts the distinct accounts in a sliding window.
class Tally {
 public:
  explicit Tally(Index accounts) : times_(accounts) {}

  void add(std::int32_t account) { distinct_ += Index(times_[account]++ == 0); }
  void remove(std::int32_t account) { distinct_ -= Index(--times_[account] == 0); }
  [[nodiscard]] Index distinct() const { return distinct_; }
  [[nodiscard]] double count(std::int32_t account) const { return times_[account]; }

 private:
  std::vector<std::uint32_t> times_;
  Index distinct_ = 0;
};

}  // namespace graphad::patterns
