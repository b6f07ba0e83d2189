// Windows of an account's payments that reach a rule's threshold, and their wording.
#pragma once

#include <functional>

#include "plugins/rules/rule.hpp"

namespace graphad::rules {

/// Payments that one account received, or made, and their figures.
struct Hit {
  std::int32_t account = 0;
  bool received = false;
  std::int32_t first = 0, last = 0;  ///< The earliest and the latest payment.
  double count = 0, sum = 0, partners = 0;
  std::int32_t only_partner = -1;  ///< If all the payments are with one account.
  bool with_cash = false;          ///< Some have no other end.
  bool one_currency = true;

  [[nodiscard]] double figure(Aggregate aggregate) const {
    if (aggregate == Aggregate::count) return count;
    return aggregate == Aggregate::sum ? sum : partners;
  }
};

/// Visits the window that ends at each of the `passing` payments, if it reaches the threshold: by
/// account, and then in the order of time and of the input. Cash is no partner, and an amount
/// counts without its sign. Costs one sort.
void for_each_hit(const Rule& rule, bool received, std::span<const std::int32_t> passing,
                  const PaymentsView& payments, const std::function<void(const Hit&)>& visit);

/// "received 6 payments from 2 accounts, 52,300 EUR in all, from 10 to 17 March 2025". A single
/// partner is named.
[[nodiscard]] std::string hit_in_words(const Hit& hit, const PaymentsView& payments,
                                       TextView account_ids);

}  // namespace graphad::rules
