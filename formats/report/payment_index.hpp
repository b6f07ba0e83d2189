#pragma once

#include <cmath>

#include "graph/payments_view.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// The positions of each account's payments out and in, by time and then by position. Unlike a
/// Ledger it holds payments with one end and payments to oneself, and takes 8 bytes a payment.
/// The arrays behind the view must outlive it.
class PaymentIndex {
 public:
  using List = std::span<const std::int32_t>;

  /// Throws Error for 2^31 payments or more.
  explicit PaymentIndex(PaymentsView payments, const Workers& workers = {});

  [[nodiscard]] const PaymentsView& payments() const { return payments_; }
  [[nodiscard]] List out(Index account) const { return out_.of(account); }
  [[nodiscard]] List in(Index account) const { return in_.of(account); }

  /// Without the sign.
  [[nodiscard]] double size_of(Index payment) const;
  /// 0 if the payments have no times.
  [[nodiscard]] double time_of(Index payment) const {
    return payments_.time.empty() ? 0 : payments_.time[payment];
  }
  /// The time of the account's last payment; NaN if it has none.
  [[nodiscard]] double last_time(Index account) const;
  /// The money at stake: the larger of what it paid to others and received from them,
  /// later than `after`.
  [[nodiscard]] double stake(Index account, double after) const;

 private:
  struct Side {
    std::vector<std::int32_t> start, items;
    [[nodiscard]] List of(Index account) const {
      return {items.data() + start[account], items.data() + start[account + 1]};
    }
  };
  [[nodiscard]] Side side_of(std::span<const std::int32_t> owner) const;

  PaymentsView payments_;
  Side out_;
  Side in_;
};

/// Rounds a sum or a difference of amounts to 13 digits of `scale`, or of itself if that is 0, so
/// that 100 - 60.1 is 39.9 and what is used up is 0.
[[nodiscard]] double without_dust(double amount, double scale = 0);

}  // namespace graphad
