// What one account paid and received.
#pragma once

#include <map>

#include "formats/report/payment_index.hpp"

namespace graphad::report {

/// Amounts are without their sign.
struct Flows {
  static constexpr std::int32_t no_currency = -1;
  static constexpr std::int32_t several_currencies = -2;

  Index paid = 0;
  Index received = 0;
  double amount_paid = 0;
  double amount_received = 0;
  std::int32_t currency = no_currency;

  void add(bool is_paid, double amount, std::int32_t its_currency);
};

/// Equal stretches of time that cover the input: hours, days or weeks if it has dates.
struct Periods {
  double first = 0;
  double length = 1;
  Index count = 1;

  [[nodiscard]] static Periods of(const PaymentsView& payments);
  [[nodiscard]] Index at(double time) const;
};

/// Payments to itself are listed, and count in no figure.
struct Dealings {
  Flows total{};
  Index payments = 0;
  Index counterparties = 0;                                              ///< The outside is none.
  std::vector<std::pair<std::int32_t, Flows>> largest_counterparties{};  ///< Or the outside.
  std::map<std::int32_t, Flows> by_currency{};
  std::vector<Flows> by_period{};
  std::vector<Index> listed{};  ///< In time order.
};

/// Sums up one account after another, in time linear in its payments. For one thread at a time.
class DealingsFinder {
 public:
  struct Limits {
    Index payments = 0;
    Index counterparties = 0;
  };

  explicit DealingsFinder(const PaymentIndex& index);

  [[nodiscard]] const Periods& periods() const { return periods_; }

  /// Of too many payments it lists those whose counterparty has the highest `interest`, and then
  /// the largest.
  [[nodiscard]] Dealings of(Index account, Limits limits,
                            const std::function<int(std::int32_t)>& interest);

 private:
  const PaymentIndex& index_;
  Periods periods_;
  std::vector<std::int32_t> places_;  // Of each counterparty, plus 1 for the outside; or -1.
};

/// The payment itself, and up to `reach` before and after it on each side of its two accounts.
[[nodiscard]] std::vector<Index> payments_around(const PaymentIndex& index, Index payment,
                                                 Index reach);

}  // namespace graphad::report
