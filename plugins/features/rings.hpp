// Money that comes back to where it started.
#pragma once

#include "graph/ledger.hpp"
#include "plugins/features/catalogue.hpp"

namespace graphad::features {

/// An account's part in one ring.
struct Passage {
  std::int32_t account;
  std::uint32_t edge;  ///< By which the money left it.
  std::uint8_t hop;    ///< From 0; a ring's passages follow each other.
  bool matched;        ///< Each amount on the ring is within 20% of the one before.
  double amount;       ///< The smallest on the ring.
  double surprise;

  void record(const Sheet& sheet) const;
  /// A ring of nearly equal amounts does, and then the larger.
  [[nodiscard]] bool tells_more_than(const Passage& other) const {
    return std::pair(matched, amount) > std::pair(other.matched, other.amount);
  }
};

struct Rings {
  std::vector<Passage> passages;
  Index cut_short = 0;  ///< Walks that reached their limit.

  /// For reasons, keeps each account's most telling ring. `ring.of` has its position or -1, and
  /// `ring.start` where it begins in `ring.edge`.
  void keep_best(WritableArrays& value, Index accounts) const;
};

/// Finds rings: 3 to 12 payments through distinct accounts, in time order and
/// within `window`, that end where they began.
///
/// Listing every ring is exponential, and most pass through hubs by chance. So this follows the
/// money: each receipt is linked to at most two later payments that plausibly pass it on, and only
/// those links are walked, a bounded number from each payment. Linear in the payments.
[[nodiscard]] Rings find_rings(const GraphView& graph, const Ledger& ledger, double window,
                               const Workers& workers);

}  // namespace graphad::features
