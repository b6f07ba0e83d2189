#include "plugins/patterns/relays.hpp"

#include <atomic>

namespace graphad::patterns {
namespace {

constexpr std::size_t relay_lookahead = 256;
constexpr double rarest_size = 1.0 / 256;  // Limits how much further a large sum is followed.

bool is_outdone(const Payment& arrival, Payments earlier, const Payment& payment, double gap) {
  return std::ranges::any_of(earlier, [&](const Payment& rival) {
    return rival.other == payment.other && amount_gap(arrival.amount, rival.amount) <= gap;
  });
}

}  // namespace

bool append_relays(const Search& search, const Payment& arrival, Payments later, Index paid,
                   double bound, std::vector<Relay>& relays) {
  const auto& background = search.background;
  const double luck = background.luck();
  bound /= std::max(background.chance_of_size(arrival.amount), rarest_size);
  const double hopeless = bound / background.chance_of_gap(0);
  const double deadline = arrival.time + search.window;
  bool complete = true;
  for (std::size_t i = 0; i < later.size() && later[i].time <= deadline; ++i) {
    const auto& payment = later[i];
    const double as_soon = double(paid) * background.chance_of_wait(payment.time - arrival.time);
    if (i == relay_lookahead || as_soon > hopeless) return false;
    const double gap = amount_gap(arrival.amount, payment.amount);
    const double chance = as_soon * background.chance_of_gap(gap);
    if (chance > bound) {
      complete = false;
    } else if (payment.other != arrival.other &&
               !is_outdone(arrival, later.first(i), payment, gap)) {
      relays.push_back({payment.other, payment.edge, payment.time, float(-std::log(chance) - luck),
                        background.has_amounts() && gap <= 0.2});
    }
  }
  return complete;
}

RelayTable::RelayTable(const Search& search, double bound)
    : places_(search.graph.edges()),
      shelves_(block_count(search.ledger.accounts(), shelf_accounts)) {
  std::atomic<bool> complete = true;
  search.workers.for_blocks(search.ledger.accounts(), shelf_accounts, [&](Block block) {
    std::vector<Relay> shelf;
    bool whole = true;
    for (Index account = block.begin; account < block.end; ++account) {
      auto later = search.ledger.out(account);
      const auto paid = std::ssize(later);
      for (const auto& arrival : search.ledger.in(account)) {
        while (!later.empty() && later.front().time < arrival.time) later = later.subspan(1);
        if (later.empty()) break;
        const auto begin = shelf.size();
        whole &= append_relays(search, arrival, later, paid, bound, shelf);
        if (shelf.size() == begin) continue;
        places_[arrival.edge] = {std::uint32_t(begin), std::uint32_t(shelf.size() - begin)};
      }
    }
    shelves_[block.index].assign(shelf.begin(), shelf.end());
    if (!whole) complete = false;
  });
  complete_ = complete;
}

}  // namespace graphad::patterns
