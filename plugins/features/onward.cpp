#include "plugins/features/onward.hpp"

namespace graphad::features {
namespace {

constexpr std::size_t most_candidates = 16;
constexpr double tolerance = 0.2;

/// `later` are the account's payments from the receipt's time on.
Onward onward_of(const Payment& receipt, Payments later, double window) {
  Onward onward{no_edge, no_edge};
  const auto in_time = [&](std::size_t k) {
    return k < later.size() && later[k].time - receipt.time <= window;
  };
  if (!in_time(onward.size())) {
    // With so little choice, any amount will do: it may have changed currency.
    for (std::size_t k = 0; in_time(k); ++k) onward[k] = later[k].edge;
    return onward;
  }
  // The more payments came between, the likelier a match by chance, so the closer it must be.
  std::array<double, 2> doubt{};
  for (std::size_t k = 0; k < most_candidates && in_time(k); ++k) {
    const double size = std::max(later[k].amount, receipt.amount);
    const double gap =
        std::abs(later[k].amount - receipt.amount) * std::max(1.0, double(k + 1) / 4);
    if (gap > tolerance * size) continue;
    const double new_doubt = size > 0 ? gap / size : 0;
    if (onward[0] == no_edge || new_doubt < doubt[0]) {
      onward = {later[k].edge, onward[0]};
      doubt = {new_doubt, doubt[0]};
    } else if (onward[1] == no_edge || new_doubt < doubt[1]) {
      onward[1] = later[k].edge;
      doubt[1] = new_doubt;
    }
  }
  return onward;
}

}  // namespace

void link_receipts(const Ledger& ledger, const RingClock& clock, std::span<Hop> hops,
                   const Workers& workers) {
  constexpr Index ahead = 16;  // How early memory is asked for.
  workers.for_blocks(ledger.accounts(), 256, [&](Block block) {
    const auto* last = std::to_address(ledger.in(block.end - 1).end());
    for (Index account = block.begin; account < block.end; ++account) {
      auto later = ledger.out(account);
      for (const auto& receipt : ledger.in(account)) {
        if (last - &receipt > ahead) __builtin_prefetch(&hops[(&receipt)[ahead].edge], 1);
        while (!later.empty() && later.front().time < receipt.time) later = later.subspan(1);
        hops[receipt.edge] = {onward_of(receipt, later, clock.window), std::int32_t(account),
                              clock(receipt.time)};
      }
    }
  });
}

void RingFigures::add(double amount, double chances) {
  const bool alike = last_ < 0 || std::abs(last_ - amount) <= tolerance * std::max(last_, amount);
  matched = matched && alike;
  smallest = std::min(smallest, amount);
  chances_ = std::max(chances_, chances);
  last_ = amount;
}

}  // namespace graphad::features
