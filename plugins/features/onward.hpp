// The links along which money is followed, and what makes a walk along them a ring.
#pragma once

#include <array>
#include <cmath>

#include "graph/ledger.hpp"

namespace graphad::features {

inline constexpr std::size_t most_hops = 12;
inline constexpr int most_steps = 48;  ///< Of one walk, with its dead ends.
inline constexpr std::uint32_t no_edge = -1;

/// The payments that may have passed a receipt on, the likelier first.
using Onward = std::array<std::uint32_t, 2>;

/// A payment with all that a walk needs of it, in one cache line.
struct Hop {
  Onward onward;
  std::int32_t target;
  float time;  ///< In windows from the first edge; only prunes, so it may be rough.

  [[nodiscard]] float deadline() const { return time + 1.01F + 1e-6F * std::abs(time); }
};

struct RingClock {
  double origin;  ///< The time of the first edge.
  double window;

  [[nodiscard]] float operator()(double time) const {
    return float((time - origin) * (window > 0 ? 1 / window : 0));
  }
};

/// Fills in the hop of each payment that an account of the ledger received.
void link_receipts(const Ledger& ledger, const RingClock& clock, std::span<Hop> hops,
                   const Workers& workers);

/// For a walk that has come home. A ring made in one instant could start anywhere, so it counts
/// only from the first of its payments in the input.
[[nodiscard]] inline bool is_ring(std::size_t hops, double start, double end, double window,
                                  bool starts_with_first) {
  constexpr std::size_t fewest_hops = 3;
  return hops >= fewest_hops && end - start <= window && (end > start || starts_with_first);
}

/// Each payment out of an account starts a walk, which comes home as often as payments go there.
[[nodiscard]] inline double chances_of(const Ledger& ledger, Index account) {
  return double(ledger.out(account).size() * ledger.in(account).size());
}

/// Of one ring, from its payments in their order.
class RingFigures {
 public:
  /// With the chances of either of its ends.
  void add(double amount, double chances);
  /// A ring is no more surprising than it is for its busiest account.
  [[nodiscard]] double surprise(double all_payments) const {
    return std::max(0.0, std::log(all_payments / (chances_ * most_steps)));
  }

  double smallest = HUGE_VAL;
  bool matched = true;

 private:
  double last_ = -1;
  double chances_ = 1;
};

}  // namespace graphad::features
