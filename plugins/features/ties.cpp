#include "plugins/features/ties.hpp"

#include "support/huge_pages.hpp"

namespace graphad::features {

Ties::Ties(Index accounts, Index most_pairs)
    : range_(accounts),
      partner_(std::make_unique_for_overwrite<std::int32_t[]>(most_pairs)),
      marks_(std::make_unique_for_overwrite<std::uint8_t[]>(most_pairs)),
      amount_(std::make_unique_for_overwrite<std::array<double, 2>[]>(most_pairs)) {
  prefer_huge_pages(std::span(partner_.get(), most_pairs));
  prefer_huge_pages(std::span(marks_.get(), most_pairs));
  prefer_huge_pages(std::span(amount_.get(), most_pairs));
}

void Ties::keep(Index account, std::span<const Tie> ties) {
  // Where a list lands depends on the threads; what it holds does not.
  auto at = size_.fetch_add(std::uint32_t(ties.size()), std::memory_order_relaxed);
  range_[account] = {at, at + std::uint32_t(ties.size())};
  for (const auto& tie : ties) {
    partner_[at] = tie.partner;
    marks_[at] = (tie.used[0] ? pays : 0) | (tie.used[1] ? is_paid : 0);
    amount_[at++] = tie.amount;
  }
}

}  // namespace graphad::features
