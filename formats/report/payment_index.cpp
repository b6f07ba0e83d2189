#include "formats/report/payment_index.hpp"

#include <limits>
#include <numeric>

namespace graphad {

PaymentIndex::PaymentIndex(PaymentsView payments, const Workers& workers)
    : payments_(std::move(payments)) {
  if (payments_.size() > std::numeric_limits<std::int32_t>::max()) {
    throw Error("too_large", "more than 2,147,483,647 payments cannot be indexed; use --since");
  }
  workers.for_each(2, [&](Index side) {
    (side == 0 ? out_ : in_) = side_of(side == 0 ? payments_.source : payments_.target);
  });
}

PaymentIndex::Side PaymentIndex::side_of(std::span<const std::int32_t> owner) const {
  // Counts stand two places on, so that filling turns them into the starts.
  Side side{std::vector<std::int32_t>(payments_.accounts + 2), {}};
  for (const auto account : owner) {
    if (account != PaymentsView::outside) ++side.start[account + 2];
  }
  std::partial_sum(side.start.begin(), side.start.end(), side.start.begin());
  side.items.resize(side.start.back());
  for (std::int32_t payment = 0; payment < std::ssize(owner); ++payment) {
    if (owner[payment] != PaymentsView::outside)
      side.items[side.start[owner[payment] + 1]++] = payment;
  }
  if (std::ranges::is_sorted(payments_.time)) return side;
  for (Index account = 0; account < payments_.accounts; ++account) {
    std::sort(side.items.begin() + side.start[account],
              side.items.begin() + side.start[account + 1],
              [&](auto a, auto b) { return std::pair(time_of(a), a) < std::pair(time_of(b), b); });
  }
  return side;
}

double PaymentIndex::size_of(Index payment) const { return std::abs(payments_.amount_of(payment)); }

double PaymentIndex::last_time(Index account) const {
  double last = NAN;
  for (const auto list : {out(account), in(account)}) {
    if (!list.empty()) last = std::fmax(last, time_of(list.back()));
  }
  return last;
}

double PaymentIndex::stake(Index account, double after) const {
  double larger = 0;
  for (const auto list : {out(account), in(account)}) {
    double sum = 0;
    for (const auto payment : list) {
      if (time_of(payment) > after && payments_.source[payment] != payments_.target[payment])
        sum += size_of(payment);
    }
    larger = std::max(larger, sum);
  }
  return without_dust(larger);
}

double without_dust(double amount, double scale) {
  const double unit = std::pow(10.0, 12 - std::floor(std::log10(scale > 0 ? scale : amount)));
  return std::isnormal(unit) ? std::round(amount * unit) / unit : amount;
}

}  // namespace graphad
