#include "plugins/queue/traffic.hpp"

#include <fmt/core.h>

#include <numeric>

#include "support/wording.hpp"

namespace graphad::queue {
namespace {

/// Keeps sums and ratios of amounts finite.
constexpr double greatest_money = 1e30;

/// The values at rising levels.
template <std::size_t Count>
std::array<double, Count> order_statistics(std::vector<double>& values,
                                           const std::array<double, Count>& levels) {
  std::array<double, Count> found{};
  auto from = values.begin();
  for (std::size_t k = 0; k < Count && !values.empty(); ++k) {
    const auto at = values.begin() + std::lround(levels[k] * double(values.size() - 1));
    if (at >= from) {
      if (!std::is_sorted(from, values.end())) std::nth_element(from, at, values.end());
      from = at + 1;
    }
    found[k] = *at;
  }
  return found;
}

/// Each currency's median payment, or 0; and the commonest currency.
std::pair<std::vector<double>, Index> currency_medians(const PaymentsView& payments) {
  if (payments.currencies.size() < 2) return {std::vector<double>(payments.currencies.size()), 0};
  std::vector<std::vector<double>> values(payments.currencies.size());
  for (Index p = 0; p < payments.size(); ++p) {
    const double value = face_value(payments, p);
    if (payments.currency[p] >= 0 && value > 0) values[payments.currency[p]].push_back(value);
  }
  const auto commonest = std::ranges::max_element(values, {}, &std::vector<double>::size);
  std::vector<double> medians;
  medians.reserve(values.size());
  for (auto& own : values) medians.push_back(order_statistics(own, std::array{0.5})[0]);
  return {medians, commonest - values.begin()};
}

void warn_of_other_amounts(const Call& call, double unit, double learnt) {
  constexpr double far = 5;
  if (unit == 0 || learnt == 0 || (unit < far * learnt && learnt < far * unit)) return;
  // No figure of these payments is given, so that a stream says this once.
  call.warn("amounts_differ",
            fmt::format("the median payment is over 5 times {} than the model's, which is {}; "
                        "give amounts in the same unit, or fit the model again",
                        unit > learnt ? "larger" : "smaller", figure_in_words(learnt)));
}

}  // namespace

TrafficClock::TrafficClock(std::span<const double> times) : before_(bins + 1) {
  if (times.empty()) return;
  std::vector<double> sorted(times.begin(), times.end());
  auto [first, early, late, last] = order_statistics(sorted, std::array{0.0, 0.01, 0.99, 1.0});
  if (late > early) {  // A stray date must not squeeze the rest into one bin.
    first = std::max(first, early - (late - early));
    last = std::min(last, late + (late - early));
  }
  first_ = first;
  per_time_ = double(bins) / (last - first);
  if (!std::isnormal(per_time_)) {
    first_ = per_time_ = 0;
    return;
  }
  span_ = late > early ? late - early : last - first;
  for (const double time : times) {
    ++before_[1 + Index(std::clamp((time - first_) * per_time_, 0.0, double(bins - 1)))];
  }
  constexpr double finest_tick = 0.001;  // Quicker than this is no more telling.
  tick_ = std::max(finest_tick, 1 / double(bins + 1 - std::ranges::count(before_, 0.0)));
  std::partial_sum(before_.begin(), before_.end(), before_.begin());
  for (double& count : before_) count /= double(times.size());
}

Amounts Amounts::of(const Call& call, const PaymentsView& payments) {
  constexpr Index fewest_to_compare = 100;
  auto model = call.model();
  const auto [medians, commonest] = currency_medians(payments);
  Amounts amounts{std::vector<double>(medians.size(), 1)};
  for (std::size_t c = 0; c < medians.size(); ++c) {
    if (medians[c] == 0 || medians[commonest] == 0) continue;
    amounts.rate[c] = std::min(medians[commonest] / medians[c], greatest_money);
  }
  if (call.learning()) {
    const Texts none;
    model.put_texts("currencies", payments.currencies.empty() ? none.view() : payments.currencies);
    model.put_vector("rates", amounts.rate);
  }
  const auto known = model.texts("currencies");
  const auto rates = model.vector("rates", known.size());
  for (Index c = 0; c < payments.currencies.size() && !call.learning(); ++c) {
    if (const auto k = known.find(payments.currencies[c]); k >= 0) amounts.rate[c] = rates[k];
  }

  std::vector<double> values;
  values.reserve(payments.amount.size());
  for (Index p = 0; p < std::ssize(payments.amount); ++p) {
    const double value = amounts.money(payments, p) / count_of(payments, p);
    if (value > 1 / greatest_money) values.push_back(value);
  }
  const auto levels = order_statistics(values, std::array{0.1, 0.5, 0.9});
  if (call.learning()) model.put_vector("amounts", levels);
  const auto learnt = model.vector("amounts", 3);
  const auto sound = [](double x) { return x >= 0 && x <= greatest_money; };
  if (!std::ranges::all_of(learnt, sound) || !std::ranges::all_of(rates, sound)) {
    throw Error("bad_model", "the model's amounts are damaged; fit it again");
  }
  if (std::ssize(values) >= fewest_to_compare) warn_of_other_amounts(call, levels[1], learnt[1]);
  amounts.unit = learnt[1];
  amounts.large = learnt[2];
  amounts.spread = learnt[0] > 0 && learnt[2] > 0 ? std::log(learnt[2] / learnt[0]) : 0;
  return amounts;
}

double Amounts::money(const PaymentsView& payments, Index payment) const {
  const auto currency = payments.currency.empty() ? -1 : payments.currency[payment];
  const double size = std::abs(payments.amount_of(payment));
  return std::min(currency < 0 ? size : size * rate[currency], greatest_money);
}

double limit_above(double amount) {
  constexpr double near = 0.85 - 1e-12;
  if (!std::isnormal(amount)) return 0;
  const double power = std::pow(10.0, std::floor(std::log10(amount) + 1e-12));
  const double limit = amount < 5 * power * (1 - 1e-12) ? 5 * power : 10 * power;
  return amount >= near * limit ? limit : 0;
}

std::vector<double> category_shares(const PaymentsView::Column& column) {
  if (column.categories.size() < 2 || column.categories.size() > most_payment_categories) return {};
  if (!column.whole_shares.empty()) return {column.whole_shares.begin(), column.whole_shares.end()};
  std::vector<double> shares(column.categories.size());
  for (const auto code : column.codes) {
    if (code >= 0) ++shares[code];
  }
  for (double& share : shares) share /= double(column.codes.size());
  return shares;
}

std::span<const std::int32_t> owners_of(const Call& call) {
  if (!call.has("owners")) return {};
  return OwnersView::of(call.input("owners"), Arrays::any).owner;
}

Ledger ledger_of(const PaymentsView& payments, Index accounts, const Amounts& amounts,
                 std::span<const std::int32_t> owner, const Workers& workers) {
  GraphView graph{.nodes = payments.accounts + 1,
                  .source = payments.source,
                  .target = payments.target,
                  .weight = payments.amount,
                  .time = payments.time};
  std::vector<std::int32_t> source, target;
  if (!owner.empty() || std::ranges::any_of(payments.source, [](auto end) { return end < 0; }) ||
      std::ranges::any_of(payments.target, [](auto end) { return end < 0; })) {
    const auto row_of = [&](auto end) { return end < 0 ? std::int32_t(payments.accounts) : end; };
    source.resize(payments.size());
    target.resize(payments.size());
    for (Index p = 0; p < payments.size(); ++p) {
      const bool own = is_own_transfer(owner, payments.source[p], payments.target[p]);
      source[p] = row_of(payments.source[p]);
      target[p] = own ? source[p] : row_of(payments.target[p]);  // A ledger has no self-payments.
    }
    graph.source = source;
    graph.target = target;
  }
  std::vector<double> money;
  if (!std::ranges::all_of(amounts.rate, [](double rate) { return rate == 1; }) ||
      std::ranges::any_of(payments.amount, [](double x) { return std::abs(x) > greatest_money; })) {
    money.resize(payments.size());
    for (Index p = 0; p < payments.size(); ++p) money[p] = amounts.money(payments, p);
    graph.weight = money;
  }
  return {graph, accounts, workers};
}

void sort_by_time(std::span<Payment> payments) {
  const auto earlier = [](const Payment& a, const Payment& b) {
    return std::tie(a.time, a.amount, a.edge) < std::tie(b.time, b.amount, b.edge);
  };
  if (!std::ranges::is_sorted(payments, earlier)) std::ranges::sort(payments, earlier);
}

}  // namespace graphad::queue
