#include "graph/ledger.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "support/random.hpp"

namespace graphad {

TEST_CASE("a ledger lists each account's payments by time, without self-payments") {
  constexpr Index accounts = 700;
  Random random(5);
  std::vector<std::int32_t> source, target;
  std::vector<double> amount, time;
  for (int e = 0; e < 3000; ++e) {
    source.push_back(std::int32_t(random.below(1 + random.below(accounts))));
    target.push_back(e % 50 == 0 ? source.back() : std::int32_t(random.below(accounts)));
    amount.push_back(random.normal());
    time.push_back(double(random.below(20)) / 4);
  }
  const Ledger ledger({accounts, true, source, target, amount, {}, time}, Workers{3});

  const auto matches = [&](Payments listed, Index account, const auto& own, const auto& far) {
    std::vector<Index> edges;
    for (Index e = 0; e < std::ssize(own); ++e) {
      if (own[e] == account && far[e] != account) edges.push_back(e);
    }
    std::ranges::stable_sort(edges, {}, [&](Index e) { return time[e]; });
    return std::ranges::equal(listed, edges, [&](const Payment& p, Index e) {
      return p.edge == e && p.other == far[e] && p.time == time[e] &&
             p.amount == std::abs(amount[e]);
    });
  };
  for (Index account = 0; account < accounts; ++account) {
    CHECK(matches(ledger.out(account), account, source, target));
    CHECK(matches(ledger.in(account), account, target, source));
  }
  const auto inside = [](const Payment& p) { return p.time >= 1.25 && p.time <= 3; };
  CHECK(std::ssize(between(ledger.out(0), 1.25, 3)) ==
        std::ranges::count_if(ledger.out(0), inside));
}

TEST_CASE("a ledger of nothing is empty") { CHECK(Ledger({}, {}).payments() == 0); }

TEST_CASE("a stray date does not stretch the span") {
  std::vector<double> time(101);
  std::iota(time.begin(), time.end(), 0.5);
  time.back() = 1e9;
  CHECK(time_span({.time = time}) == doctest::Approx(98));
  CHECK(default_window({}) == 0);
}

TEST_CASE("nor do many placeholders") {
  std::vector<double> time(121);
  std::iota(time.begin(), time.begin() + 101, 1.7e9);
  CHECK(time_span({.time = time, .dated = true}) == doctest::Approx(98));
}

}  // namespace graphad
