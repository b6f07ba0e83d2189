#include "jobs/investigate/trace.hpp"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <set>

namespace graphad {
namespace {

struct Transfer {
  std::int32_t source, target;
  double amount, time;
};
using Transfers = std::vector<Transfer>;
using Traced = std::vector<TracedPayment>;

Trace traced(const Transfers& transfers, const TraceOptions& options) {
  std::vector<std::int32_t> source;
  std::vector<std::int32_t> target;
  std::vector<double> amount;
  std::vector<double> time;
  for (const auto& transfer : transfers) {
    source.push_back(transfer.source);
    target.push_back(transfer.target);
    amount.push_back(transfer.amount);
    time.push_back(transfer.time);
  }
  return trace_money(
      PaymentIndex(
          {.accounts = 200, .source = source, .target = target, .amount = amount, .time = time}),
      options);
}

Traced by_payment(Traced payments) {
  std::ranges::sort(payments, {}, &TracedPayment::payment);
  return payments;
}

bool starts_the_trace(const Transfers& all, int i, const TraceOptions& options) {
  return options.payment >= 0 ? i == options.payment : all[i].source == options.account;
}

bool ends_the_trace(std::int32_t account, const TraceOptions& options) {
  return account < 0 || account == options.account || account == options.to;
}

/// Moves coins of a quarter one by one, and looks through every payment for the next to make.
Traced coin_by_coin(const Transfers& all, const TraceOptions& options, std::set<int> waiting,
                    int hops) {
  struct Coin {
    double arrived;
    int hop;
  };
  std::map<std::int32_t, std::vector<Coin>> purses;
  Traced result;
  for (int now = 0; now < 12; ++now) {
    for (auto& purse : purses)
      std::erase_if(purse.second, [&](Coin coin) { return now - coin.arrived > options.window; });
    const auto is_due = [&](int i) {
      return all[i].time == now && all[i].source != all[i].target &&
             (starts_the_trace(all, i, options) || !purses[all[i].source].empty());
    };
    while (std::ranges::any_of(waiting, is_due)) {
      const int i = *std::ranges::find_if(waiting, is_due);
      waiting.erase(i);
      int coins = int(4 * all[i].amount);
      int hop = 1;
      if (!starts_the_trace(all, i, options)) {
        auto& purse = purses[all[i].source];
        coins = std::min(coins, int(purse.size()));
        hop = 1 + std::ranges::min(std::span(purse).first(coins), {}, &Coin::hop).hop;
        purse.erase(purse.begin(), purse.begin() + coins);
      }
      result.push_back({i, hop, coins / 4.0});
      if (hop == hops || ends_the_trace(all[i].target, options)) continue;
      auto& purse = purses[all[i].target];
      purse.insert(purse.end(), coins, {double(now), hop});
    }
  }
  return by_payment(result);
}

/// Walks every route, and notes each payment's least place in one.
void walk_routes(const Transfers& all, const TraceOptions& options, std::vector<int> route,
                 std::map<int, int>& places) {
  const auto last = all[route.back()];
  if (last.source == last.target) return;
  for (int place = 1; last.target == options.to && place <= int(route.size()); ++place) {
    auto& least = places.emplace(route[place - 1], place).first->second;
    least = std::min(least, place);
  }
  if (ends_the_trace(last.target, options) || int(route.size()) == options.hops) return;
  route.push_back(0);
  for (int i = 0; i < int(all.size()); ++i) {
    const double wait = all[i].time - last.time;
    route.back() = i;
    if (all[i].source == last.target && wait >= 0 && wait <= options.window)
      walk_routes(all, options, route, places);
  }
}

Traced brute_force(const Transfers& all, const TraceOptions& options) {
  std::set<int> taking_part;
  std::map<int, int> places;
  for (int i = 0; i < int(all.size()); ++i) {
    if (options.to < 0) {
      taking_part.insert(i);
    } else if (starts_the_trace(all, i, options)) {
      walk_routes(all, options, {i}, places);
    }
  }
  if (options.to < 0) return coin_by_coin(all, options, taking_part, options.hops);

  for (const auto& entry : places) taking_part.insert(entry.first);
  std::map<int, double> carried;
  for (const auto& one : coin_by_coin(all, options, taking_part, 1000))
    carried[one.payment] = one.carried;
  Traced result;
  result.reserve(places.size());
  for (const auto& [payment, place] : places) result.push_back({payment, place, carried[payment]});
  return result;
}

TEST_CASE("traced money leaves first, and only after it has arrived") {
  const Transfers transfers{
      {1, 4, 500, 1}, {0, 1, 100.3, 2}, {1, 2, 60.1, 3}, {1, 3, 70, 4}, {1, 5, 9, 5}};
  CHECK(traced(transfers, {.account = 0, .hops = 3}).payments ==
        Traced{{1, 1, 100.3}, {2, 2, 60.1}, {3, 2, 40.2}});
  CHECK(traced(transfers, {.account = 3, .back = true, .hops = 3}).payments ==
        Traced{{3, 1, 70}, {1, 2, 70}});
  CHECK(traced(transfers, {.account = 0, .to = 5, .hops = 3}).payments ==
        Traced{{1, 1, 100.3}, {4, 2, 9}});
  CHECK(traced(transfers, {.account = 0, .hops = 1}).at_last_hop == 1);
  CHECK(traced(transfers, {.account = 0, .hops = 3, .limit = 2}).cut_short);
}

TEST_CASE("a trace stops at a hub, unless it starts there") {
  Transfers transfers{{0, 1, 50.5, 0}};
  for (std::int32_t other = 2; other <= hub_counterparties; ++other)
    transfers.push_back({1, other, 20, double(other)});
  CHECK(traced(transfers, {.account = 0, .hops = 3}).payments.size() == 4);

  transfers.push_back({150, 1, 1, 7});
  const auto stopped = traced(transfers, {.account = 0, .hops = 3});
  CHECK(stopped.payments.size() == 1);
  CHECK(stopped.hubs == std::vector<std::int32_t>{1});
  CHECK(traced(transfers, {.account = 0, .to = 2, .hops = 3}).hubs == stopped.hubs);
  CHECK(traced(transfers, {.account = 1, .hops = 3}).payments.size() == hub_counterparties - 1);
}

TEST_CASE("a trace agrees with brute force, forwards and backwards") {
  std::size_t deep = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto below = [&](unsigned n) { return std::int32_t(random() % n); };
    Transfers all(10 + below(30));
    for (auto& one : all)
      one = {below(8) - 1, below(8) - 1, (1 + below(40)) / 4.0, 1.0 * below(12)};
    TraceOptions options{.to = below(2) == 0 ? -1 : 1 + below(6),
                         .hops = 1 + below(5),
                         .window = below(2) == 0 ? HUGE_VAL : below(5)};
    (seed % 4 == 0 ? options.payment : options.account) = 0;
    if (options.payment == 0 && all[0].source == options.to) options.to = -1;
    const auto expected = brute_force(all, options);
    CHECK(by_payment(traced(all, options).payments) == expected);
    deep += std::ranges::count_if(expected, [](auto one) { return one.hop > 2; });

    Transfers mirrored;
    for (const auto& one : all)
      mirrored.insert(mirrored.begin(), {one.target, one.source, one.amount, -one.time});
    const auto last = std::int32_t(all.size()) - 1;
    options.back = true;
    if (options.payment == 0) options.payment = last;
    auto back = traced(mirrored, options).payments;
    for (auto& one : back) one.payment = last - one.payment;
    CHECK(by_payment(back) == expected);
  }
  CHECK(deep > 300);
}

}  // namespace
}  // namespace graphad
