// The records that reasons draw on, and the pieces of which they are made.
#include <fmt/core.h>

#include <map>

#include "graph/payment_sample.hpp"
#include "plugins/queue/narrator.hpp"
#include "plugins/queue/profile.hpp"
#include "support/statistics.hpp"
#include "support/time_bulk.hpp"
#include "support/wording.hpp"

namespace graphad::queue {

Records::Records(const Call& call)
    : graph(call.input("graph").graph()),
      payments(PaymentsView::of(call.input("graph"), graph.nodes)),
      ids(call.input("graph").ids()),
      money(MoneyView::of(call.input("money"))),
      anchor(call.input("peers").vector<std::int32_t>("anchor", graph.nodes)),
      of_anchors(call.input("peers").matrix("whole.typical")),
      owner(owners_of(call)),
      kinds(holdings_of(call)),
      opened(opening_dates(call)) {
  const auto rates = call.input("money").vector("whole.rates", payments.currencies.size());
  amounts.rate.assign(rates.begin(), rates.end());
  for (const auto& column : payments.columns) {
    category_shares.push_back(queue::category_shares(column));
  }
  if (call.has("table")) {
    table = call.input("table").features();
    const auto whole = call.input("table").optional("whole.typical");
    typical_row =
        whole.empty() ? typical_values(table.raw) : std::vector(whole.begin(), whole.end());
  }
  if (payments.time.empty()) return;
  const auto period = std::ranges::minmax(
      times_in_bulk(PaymentSample(call.input("graph")).payments.time, payments.dated));
  first_time = period.min;
  last_time = period.max;
}

std::vector<History> Records::histories(std::span<const std::int32_t> accounts) const {
  std::vector<std::int32_t> place(graph.nodes, -1);
  std::vector<bool> wanted(graph.nodes);  // Small enough to stay in the cache.
  for (std::int32_t k = 0; k < std::ssize(accounts); ++k) {
    place[accounts[k]] = k;
    wanted[accounts[k]] = true;
  }
  std::vector<History> found(accounts.size());
  for (Index p = 0; p < payments.size(); ++p) {
    const std::array ends{payments.source[p], payments.target[p]};
    for (const int side : {0, 1}) {
      if (ends[side] < 0 || !wanted[ends[side]]) continue;
      auto& history = found[place[ends[side]]];
      if (ends[0] == ends[1] || is_own_transfer(owner, ends[0], ends[1])) {
        history.has_own_transfers = true;
        continue;
      }
      const auto other = ends[1 - side] < 0 ? std::int32_t(graph.nodes) : ends[1 - side];
      history.sides[side].push_back({other, std::uint32_t(p),
                                     payments.time.empty() ? 0 : payments.time[p],
                                     amounts.money(payments, p)});
    }
  }
  for (auto& history : found) {
    for (auto& side : history.sides) sort_by_time(side);
  }
  return found;
}

std::string Narrator::name_of(std::int32_t account) const {
  return account < records_.ids.size() ? std::string(records_.ids[account]) : "outside";
}

std::string_view Narrator::currency_of(Index payment) const {
  const auto& payments = records_.payments;
  const bool known = !payments.currency.empty() && payments.currency[payment] >= 0;
  return known ? payments.currencies[payments.currency[payment]] : "";
}

double Narrator::count_in(Payments some) const {
  double count = 0;
  for (const auto& payment : some) count += count_of(records_.payments, payment.edge);
  return count;
}

std::string Narrator::sum_in_words(Payments some) const {
  std::map<std::string_view, double> sums;
  for (const auto& payment : some) {
    sums[currency_of(payment.edge)] += std::abs(records_.payments.amount_of(payment.edge));
  }
  std::string text;
  for (const auto& [currency, sum] : sums) {
    text.append(text.empty() ? "" : " + ").append(money_in_words(sum, currency));
  }
  return text;
}

/// The first category that they all have, and that most payments do not.
std::string Narrator::kind_in_words(Payments some) const {
  constexpr double uncommon = 0.15;
  for (std::size_t c = 0; c < records_.category_shares.size(); ++c) {
    const auto& column = records_.payments.columns[c];
    if (records_.category_shares[c].empty()) continue;
    const auto code = column.codes[some.front().edge];
    if (code >= 0 && records_.category_shares[c][code] < uncommon &&
        std::ranges::all_of(
            some, [&](const auto& one) { return column.codes[one.edge] == code; })) {
      return fmt::format(" ({}: {})", column.name, column.categories[code]);
    }
  }
  return "";
}

std::string Narrator::moved(int side, Payments some) const {
  std::vector<std::int32_t> others;
  for (const auto& payment : some) others.push_back(payment.other);
  std::ranges::sort(others);
  const auto parties = double(std::ranges::unique(others).begin() - others.begin());
  const double count = count_in(some);
  auto what = figure_in_words(count) + (count == 1 ? " payment" : " payments");
  if (!records_.payments.amount.empty()) {
    what = count == 1 ? sum_in_words(some) : fmt::format("{} in {}", sum_in_words(some), what);
  }
  return fmt::format("{} {} {} {}{}", side == 0 ? "sent" : "received", what,
                     side == 0 ? "to" : "from",
                     parties == 1 ? name_of(others[0]) : figure_in_words(parties) + " parties",
                     kind_in_words(some));
}

std::string Narrator::when(double first, double last) const {
  if (records_.payments.time.empty()) return "";
  const auto period = period_in_words(first, last, records_.payments.dated);
  return (period.starts_with("from") ? ", " : " ") + period;
}

std::string Narrator::moved_when(int side, Payments some) const {
  return moved(side, some) + when(some.front().time, some.back().time);
}

std::string Narrator::time_in_words(double length) const {
  if (records_.payments.dated) return duration_in_words(length);
  return figure_in_words(length) + (length == 1 ? " step" : " steps");
}

}  // namespace graphad::queue
