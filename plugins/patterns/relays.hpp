// Which payments may pass on the money of which. Cycles, chains and scatter-gathers are made of
// these links.
//
// A relay's chance is how many of the account's payments would follow as soon, and with as near an
// amount, by accident. A bound on it leaves each payment about as many relays whether it goes to a
// hub or to a quiet account, which is what keeps the searches linear. The bound is looser for a
// payment that few others match in size, so that a large sum is followed further.
#pragma once

#include "plugins/patterns/searches.hpp"

namespace graphad::patterns {

struct Relay {
  std::int32_t other;  ///< The account that is paid.
  std::uint32_t edge;
  double time;
  float surprise;  ///< Minus the log of its chance, less what that averages for a random relay.
  bool alike;      ///< Its amount is within a fifth of the one before.
};

/// Appends the relays of `arrival` among `later`, the receiver's payments from that time on. They
/// lie within the window, have a chance of at most `bound` and do not go straight back. Of several
/// to one account, a later one counts only if its amount is nearer. `paid` is the number of all the
/// receiver's payments out. Returns false if a bound may have left one out.
bool append_relays(const Search& search, const Payment& arrival, Payments later, Index paid,
                   double bound, std::vector<Relay>& relays);

/// Every payment's relays.
class RelayTable {
 public:
  RelayTable(const Search& search, double bound);

  /// False if a bound may have left relays out.
  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] std::span<const Relay> after(std::uint32_t edge, std::int32_t receiver) const {
    const auto [begin, count] = places_[edge];
    return {shelves_[receiver / shelf_accounts].data() + begin, count};
  }
  void prefetch(std::uint32_t edge) const { __builtin_prefetch(&places_[edge]); }

 private:
  static constexpr Index shelf_accounts = 256;
  struct Place {
    std::uint32_t begin = 0;
    std::uint32_t count = 0;
  };

  std::vector<Place> places_;  // By edge, within the receiver's shelf.
  std::vector<std::vector<Relay>> shelves_;
  bool complete_ = true;
};

}  // namespace graphad::patterns
