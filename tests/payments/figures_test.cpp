#include <doctest/doctest.h>

#include <set>

#include "plugins/payments/keyed_table.hpp"
#include "tests/payments/ledger.hpp"

namespace graphad::testing {
namespace {

struct FigureTable {
  Outcome outcome;

  double operator()(Index payment, std::string_view name) const {
    const auto features = outcome["features"].features();
    const Index column = features.columns.find(name);
    REQUIRE_MESSAGE(column >= 0, name);
    return features.values(payment, column);
  }
};

FigureTable figures_of(const Inputs& inputs, const std::string& with) {
  return {run("payment_features", inputs, {.with = with})};
}

TEST_CASE("the figures of accounts and pairs are those of a scan of the earlier payments") {
  const auto ledger = random_ledger(300, 3);
  const auto figure = figures_of(inputs_of(ledger), R"({"period": 700, "memory": 1000})");
  const auto near = [](double x) { return doctest::Approx(x).epsilon(1e-4); };
  for (Index i = 0; i < std::ssize(ledger); ++i) {
    const auto& now = ledger[i];
    double count = 0, money = 0, logs = 0, made = 0, idle = 2000, pair = 0, back_idle = 2000;
    std::set<std::string> payers;
    for (const auto& before : std::span(ledger).first(i)) {
      const double age = now.time - before.time;
      if (before.payer == now.payer) {
        count += std::exp2(-age / 14);
        logs += std::log(before.amount);
        ++made;
        idle = age;
        pair += double(before.payee == now.payee);
      }
      if (before.payee == now.payee && !now.payee.empty()) {
        money += before.amount * std::exp2(-age / 140);
        if (before.payer != now.payee) payers.insert(before.payer);
      }
      if (before.payer == now.payee && before.payee == now.payer) back_idle = age;
    }
    CHECK(figure(i, "payer.out.count.medium") == near(count));
    CHECK(figure(i, "payer.out.payments") == made);
    CHECK(figure(i, "payer.out.idle") == near(idle));
    CHECK(figure(i, "payer.out.amount_ratio") ==
          near(made > 0 ? now.amount / std::exp(logs / made) : 0));
    CHECK(figure(i, "payee.in.money.long") == near(money / now.amount));
    CHECK(figure(i, "payee.in.partners") == double(payers.size()));
    CHECK(figure(i, "pair.payments") == pair);
    CHECK(figure(i, "back.idle") == near(back_idle));
    CHECK(figure(i, "to_outside") == double(now.payee.empty()));
  }
}

TEST_CASE("hindsight counts the later payments, under the names of the real ends") {
  const auto ledger = random_ledger(200, 4);
  const auto figure = figures_of(inputs_of(ledger), R"({"hindsight": true, "memory": 1000})");
  for (Index i = 0; i < std::ssize(ledger); ++i) {
    const auto later = std::span(ledger).subspan(i + 1);
    CHECK(figure(i, "later.payer.out.payments") ==
          std::ranges::count(later, ledger[i].payer, &Paid::payer));
    CHECK(figure(i, "later.payer.in.payments") ==
          std::ranges::count(later, ledger[i].payer, &Paid::payee));
  }
}

TEST_CASE("a relay, a ring and a scatter that gathers") {
  const Ledger ledger{{"a", "b", 1000, 1}, {"b", "c", 950, 3.5},
                      {"c", "d", 900, 4},  {"d", "a", 100, 6},
                      {"s", "x", 10, 7},   {"s", "y", 20, 7},
                      {"x", "t", 30, 8},   {"y", "t", 40, 9, -1, NAN, "branch"},
                      {"y", "t", 40, 9}};
  const auto figure = figures_of(inputs_of(ledger), "{}");
  CHECK(figure(1, "receipt_match") == doctest::Approx(0.95));
  CHECK(figure(1, "receipt_age") == 2.5);
  CHECK(figure(2, "chain") == 2);
  CHECK(figure(3, "chain") == 0);
  CHECK(figure(2, "ring") == 0);
  CHECK(figure(3, "ring") == 4);
  CHECK(figure(6, "shared_upstream") == 0);
  CHECK(figure(7, "shared_upstream") == 1);
  CHECK(figure(0, "roundness") == 5);
  CHECK(figure(7, "channel.share") == doctest::Approx(1.0 / 9));
  CHECK(figure(7, "channel.new_for_payer") == 0);
  CHECK(figure(8, "channel.new_for_payer") == 1);
}

TEST_CASE("an account or pair that is idle for longer than the memory is new again") {
  const Ledger ledger{{"a", "b", 5, 0}, {"a", "b", 5, 10}, {"a", "c", 5, 15}, {"a", "b", 5, 20.5}};
  const auto figure = figures_of(inputs_of(ledger), R"({"memory": 10})");
  CHECK(figure(1, "pair.payments") == 1);
  CHECK(figure(3, "pair.payments") == 0);
  CHECK(figure(3, "payee.in.payments") == 0);
  CHECK(figure(3, "payer.out.payments") == 3);
}

TEST_CASE("a stray date is not followed, and a lasting jump is") {
  const auto learnt = run("payment_surprise", inputs_of(random_ledger(200, 6)));
  const auto score_after = [&](Index strays, double stray_time) {
    Ledger ledger{{"a1", "a2", 900, 200}};
    ledger.insert(ledger.end(), strays, {"x", "y", 30, stray_time});
    ledger.push_back({"a1", "a2", 900, 201});
    Stream stream("payment_surprise", {.model = learnt.model});
    return stream.push(inputs_of(ledger))["scores"].vector("score").back();
  };
  CHECK(score_after(3, 1e9) == score_after(3, 200));
  CHECK(score_after(4, 1e9) != score_after(4, 200));
}

TEST_CASE("a payment that is dated ahead changes no score of other accounts") {
  auto ledger = random_ledger(900, 6);
  for (auto& paid : ledger) paid.arrival = NAN;
  const auto learnt = run("payment_risk", inputs_of(std::span(ledger).first(600), true),
                          {.with = R"({"trees": 15, "memory": 100})"});
  const auto scores_with = [&](double ahead, bool reopened) {
    auto stream = std::make_unique<Stream>("payment_risk", Setup{.model = learnt.model});
    std::ignore = stream->push(inputs_of(std::span(ledger).subspan(600, 50), true));
    const Ledger stray{{"x", "y", 30, ledger[649].time + ahead}};
    std::ignore = stream->push(inputs_of(stray, true));
    if (reopened) stream = std::make_unique<Stream>("payment_risk", Setup{.model = stream->save()});
    const auto rest = stream->push(inputs_of(std::span(ledger).subspan(650), true));
    const auto scores = rest["scores"].vector("score");
    return std::vector(scores.begin(), scores.end());
  };
  for (const double ahead : {3.0, 95.0, 1e9}) {
    CHECK(scores_with(ahead, false) == scores_with(0, false));
    CHECK(scores_with(ahead, true) == scores_with(0, false));
  }
}

TEST_CASE("an address is one account in any letter case") {
  const Ledger ledger{{"0xAB12", "b", 5, 0}, {"0xab12", "B", 5, 1}};
  const auto figure = figures_of(inputs_of(ledger), "{}");
  CHECK(figure(1, "payer.out.payments") == 1);
  CHECK(figure(1, "payee.in.payments") == 0);
}

TEST_CASE("a payment sees the labels that have arrived, and no others") {
  const auto ledger = random_ledger(300, 5);
  const auto figure = figures_of(inputs_of(ledger, true), R"({"memory": 1000})");
  for (Index i = 0; i < std::ssize(ledger); ++i) {
    const auto known = std::ranges::count_if(std::span(ledger).first(i), [&](const Paid& before) {
      return before.label == 1 && before.payer == ledger[i].payer &&
             before.arrival <= ledger[i].time;
    });
    CHECK(figure(i, "payer.out.bad") == known);
  }
}

TEST_CASE("labels with no arrival are seen from the next sixth of the labelled period") {
  Ledger ledger;
  for (int step = 0; step <= 14; ++step)
    ledger.push_back({"a", "b", 1, double(step), step <= 12 ? 1 : -1});
  const auto figure = figures_of(inputs_of(ledger, true), "{}");
  const std::vector<double> seen{0, 0, 0, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13};
  for (Index i = 0; i < std::ssize(seen); ++i) CHECK(figure(i, "pair.bad") == seen[i]);
}

TEST_CASE("a key is shared once both holders have been seen with it") {
  const Ledger ledger{{"a", "x", 1, 1}, {"b", "x", 1, 2}, {"a", "b", 1, 3}, {"a", "b", 1, 5}};
  auto inputs = inputs_of(ledger);
  Value links("links", inputs[0].second.rows);
  links.put_texts("kind", Texts{"device"});
  links.put_texts("keys", Texts{"phone"});
  links.put_vector("account", std::vector<std::int32_t>{0, 2, 0});
  links.put_vector("key", std::vector<std::int32_t>{0, 0, 0});
  links.put_vector("time", std::vector<double>{0, 4, 2});
  inputs.emplace_back("links", links);
  const auto figure = figures_of(inputs, "{}");
  CHECK(figure(2, "payer.keys") == 1);
  CHECK(figure(2, "common_keys") == 0);
  CHECK(figure(3, "common_keys") == 1);
  CHECK(figure(3, "payer.key_sharers") == 1);
}

TEST_CASE("a table that forgets agrees with a map that never does") {
  struct Entry {
    payments::Key key;
    double last, uses;
  };
  payments::KeyedTable<Entry> table;
  std::map<payments::Key, Entry> plain;
  Random random(1);
  Index wrong = 0;
  for (int now = 0; now < 20000; ++now) {
    table.forget_before(now - 1500);
    const auto key = Random::mix(random.below(3000));
    auto& expected = plain[key];
    if (expected.last < now - 1500) expected.uses = 0;
    wrong += Index((table.find(key) != nullptr) != (expected.uses > 0));
    auto& entry = table.obtain(key, now);
    wrong += Index(++entry.uses != ++expected.uses);
    entry.last = expected.last = now;
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace graphad::testing
