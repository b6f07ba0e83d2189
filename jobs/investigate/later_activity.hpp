// What cleared accounts have done since their verdicts.
#pragma once

#include <graphad/value.hpp>

#include "formats/report/payment_index.hpp"

namespace graphad {

/// An account with a verdict of good.
struct Cleared {
  std::int32_t account = 0;
  double covered_until = 0;  ///< The time of its last payment that the reviewer could see.
  double seen_until =
      0;  ///< The end of the period that they saw. It may have been quiet till then.
};

/// When a period's payments end, leaving out the last thousandth of them, and 100 at most: one that
/// is dated years ahead must not make every later day look old. NaN if there are no times.
[[nodiscard]] double end_of_period(std::span<const double> times);

struct LaterActivity {
  /// The accounts that have payments which their verdicts do not explain.
  std::vector<std::int32_t> with_news;
  /// Those of them whose news outweighs all that was covered, in number or in money.
  std::vector<std::int32_t> mostly_news;
  /// For each payment: 0 if it is explained, and belongs to one of those.
  std::vector<std::uint8_t> kept;
};

/// A verdict explains the payments that it covers. It explains later ones too, if their pace has at
/// most doubled: for the whole account, so that a shop may have new customers; or else with their
/// counterparty, so that an employer may pay its staff again.
[[nodiscard]] LaterActivity later_activity(const PaymentIndex& index,
                                           std::span<const Cleared> cleared);

/// The graph with the same rows, and only the payments that are `kept`.
[[nodiscard]] Value with_payments(const Value& graph, std::span<const std::uint8_t> kept);

}  // namespace graphad
