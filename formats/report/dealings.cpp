#include "formats/report/dealings.hpp"

#include <queue>
#include <set>
#include <tuple>

namespace graphad::report {

void Flows::add(bool is_paid, double amount, std::int32_t its_currency) {
  currency = paid + received == 0 || currency == its_currency ? its_currency : several_currencies;
  ++(is_paid ? paid : received);
  (is_paid ? amount_paid : amount_received) += amount;
}

Periods Periods::of(const PaymentsView& payments) {
  constexpr double most = 100;
  constexpr double hour = 3600;
  if (payments.time.empty()) return {};
  const auto [first, last] = std::ranges::minmax(payments.time);
  const double least = last / most - first / most;
  double length = least > 0.1 ? std::ceil(least) : std::max(least, 1e-9);
  double unit = length;
  if (payments.dated) {
    unit = least <= hour ? hour : 24 * hour;
    length = least <= unit ? unit : 7 * unit * std::ceil(least / (7 * unit));
  }
  const double start = std::floor(first / unit) * unit;
  return {start, length, Index(std::fmin((last - start) / length, most + 1)) + 1};
}

Index Periods::at(double time) const {
  return Index(std::fmax(0, std::fmin((time - first) / length, double(count - 1))));
}

DealingsFinder::DealingsFinder(const PaymentIndex& index)
    : index_(index),
      periods_(Periods::of(index.payments())),
      places_(index.payments().accounts + 1, -1) {}

Dealings DealingsFinder::of(Index account, Limits limits,
                            const std::function<int(std::int32_t)>& interest) {
  const auto& payments = index_.payments();
  Dealings dealings{.by_period = std::vector<Flows>(periods_.count)};
  auto& others = dealings.largest_counterparties;
  std::vector<int> interests;
  // The least telling payment is on top.
  std::priority_queue<std::tuple<int, double, Index>> telling;

  const auto add = [&](Index payment, bool is_paid) {
    const auto other = (is_paid ? payments.target : payments.source)[payment];
    const double amount = index_.size_of(payment);
    int its_interest = 0;
    if (other == account) {
      if (!is_paid) return;
    } else {
      auto& place = places_[other + 1];
      if (place < 0) {
        place = std::int32_t(others.size());
        others.emplace_back(other, Flows{});
        interests.push_back(other == PaymentsView::outside ? 0 : interest(other));
      }
      its_interest = interests[place];
      const auto currency = payments.currency.empty() ? -1 : payments.currency[payment];
      for (auto* flows : {&dealings.total, &others[place].second, &dealings.by_currency[currency],
                          &dealings.by_period[periods_.at(index_.time_of(payment))]}) {
        flows->add(is_paid, amount, currency);
      }
    }
    ++dealings.payments;
    const std::tuple key{-its_interest, -amount, payment};
    if (std::ssize(telling) == limits.payments) {
      if (telling.empty() || telling.top() < key) return;
      telling.pop();
    }
    telling.push(key);
  };
  for (const auto payment : index_.out(account)) add(payment, true);
  for (const auto payment : index_.in(account)) add(payment, false);

  dealings.counterparties = std::ssize(others) - Index(places_[0] >= 0);
  for (const auto& other : others) places_[other.first + 1] = -1;
  const Index kept = std::min(std::ssize(others), limits.counterparties);
  std::ranges::partial_sort(others, others.begin() + kept, {}, [](const auto& other) {
    return std::pair(-other.second.amount_paid - other.second.amount_received, other.first);
  });
  others.resize(kept);
  for (; !telling.empty(); telling.pop()) dealings.listed.push_back(std::get<2>(telling.top()));
  std::ranges::sort(dealings.listed, {}, [&](Index p) { return std::pair(index_.time_of(p), p); });
  return dealings;
}

std::vector<Index> payments_around(const PaymentIndex& index, Index payment, Index reach) {
  const auto order = [&](Index one) { return std::pair(index.time_of(one), one); };
  std::set<std::pair<double, Index>> near{order(payment)};
  for (const auto account : {index.payments().source[payment], index.payments().target[payment]}) {
    if (account == PaymentsView::outside) continue;
    for (const auto list : {index.out(account), index.in(account)}) {
      const Index at = std::ranges::lower_bound(list, order(payment), {}, order) - list.begin();
      const Index end = std::min(std::ssize(list), at + reach + 1);
      for (Index i = std::max<Index>(0, at - reach); i < end; ++i) near.insert(order(list[i]));
    }
  }
  std::vector<Index> listed(near.size());
  std::ranges::transform(near, listed.begin(), [](const auto& entry) { return entry.second; });
  return listed;
}

}  // namespace graphad::report
