// The few facts about a whole file that measuring one account needs.
#pragma once

#include <graphad/plugin.hpp>

#include "graph/ledger.hpp"
#include "graph/payments_view.hpp"

namespace graphad::queue {

/// Tells the time by the share of the file's payments that have been made, from 0 to 1. An hour on
/// pay day is then long and a night is short, as they are for the chance of a coincidence.
class TrafficClock {
 public:
  explicit TrafficClock(std::span<const double> times);

  [[nodiscard]] double operator()(double time) const {
    const double place = std::clamp((time - first_) * per_time_, 0.0, double(bins));
    const auto bin = std::min(Index(place), bins - 1);
    return before_[bin] + (place - double(bin)) * (before_[bin + 1] - before_[bin]);
  }
  /// From the 1st to the 99th percentile, in the file's units; 0 if its payments have one time.
  [[nodiscard]] double span() const { return span_; }
  /// The least delay that the clock can tell: a day, in a file of dates alone.
  [[nodiscard]] double tick() const { return tick_; }

 private:
  static constexpr Index bins = 8192;

  double first_ = 0;
  double per_time_ = 0;
  double span_ = 0;
  double tick_ = 1;
  std::vector<double> before_;
};

/// Amounts on one scale. With no rates, every currency's median payment is worth the same.
struct Amounts {
  std::vector<double> rate;  ///< For each currency of the payments, into the commonest one.
  double unit = 0;           ///< The median payment; 0 without amounts.
  double large = 0;          ///< The 90th percentile.
  double spread = 0;         ///< log(90th / 10th percentile).

  /// A step that is learning first saves them. Otherwise it warns if these payments are far
  /// larger or smaller than the model's.
  [[nodiscard]] static Amounts of(const Call& call, const PaymentsView& payments);

  [[nodiscard]] double money(const PaymentsView& payments, Index payment) const;
};

/// How many payments a row stands for.
[[nodiscard]] inline double count_of(const PaymentsView& payments, Index payment) {
  return payments.count.empty() ? 1 : std::max(std::abs(payments.count[payment]), 1.0);
}

/// The amount of one of those, as written.
[[nodiscard]] inline double face_value(const PaymentsView& payments, Index payment) {
  return std::abs(payments.amount_of(payment)) / count_of(payments, payment);
}

/// The round limit, 1 or 5 times a power of ten, that an amount is at most 15% under; or 0.
[[nodiscard]] double limit_above(double amount);

/// Each category's share of the payments; nothing for a column of numbers or of free text.
[[nodiscard]] std::vector<double> category_shares(const PaymentsView::Column& column);

/// Each account's owner, or -1; empty if the step has no owners. Of a bucket's ghosts it has only
/// the first, which include all that share an owner with its accounts.
[[nodiscard]] std::span<const std::int32_t> owners_of(const Call& call);

[[nodiscard]] inline bool is_own_transfer(std::span<const std::int32_t> owner, std::int32_t source,
                                          std::int32_t target) {
  return source >= 0 && target >= 0 && std::max(source, target) < std::ssize(owner) &&
         owner[source] >= 0 && owner[source] == owner[target];
}

/// The payments of the first `accounts`, without transfers between one owner's accounts. The
/// outside is one more account, after the last.
[[nodiscard]] Ledger ledger_of(const PaymentsView& payments, Index accounts, const Amounts& amounts,
                               std::span<const std::int32_t> owner, const Workers& workers);

/// By time, and at one time by amount, so that the order of the file's rows does not matter.
void sort_by_time(std::span<Payment> payments);

}  // namespace graphad::queue
