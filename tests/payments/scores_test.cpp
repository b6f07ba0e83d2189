#include <doctest/doctest.h>

#include "support/statistics.hpp"
#include "tests/payments/ledger.hpp"

namespace graphad::testing {
namespace {

constexpr const char* few_trees = R"({"trees": 15, "rate": 0.4, "memory": 150})";

std::vector<double> scores_in(const Outcome& outcome) {
  const auto scores = outcome["scores"].vector("score");
  return {scores.begin(), scores.end()};
}

std::string first_phrase(const Outcome& outcome, Index row) {
  const auto why = outcome["scores"].contributions();
  return std::string(why.phrases[why.cause(row, 0)]);
}

double precision_of(std::span<const double> scores, std::span<const Paid> ledger) {
  std::vector<std::uint8_t> truth;
  for (const auto& paid : ledger) truth.push_back(std::uint8_t(paid.label == 1));
  return average_precision(scores, truth);
}

/// A model of the first 700 payments, and the 500 that follow.
struct Fitted {
  Ledger ledger = random_ledger(1200, 7);
  Outcome learnt =
      run("payment_risk", inputs_of(std::span(ledger).first(700), true), {.with = few_trees});
  Ledger rest{ledger.begin() + 700, ledger.end()};

  [[nodiscard]] Outcome score(std::span<const Paid> payments) const {
    return run("payment_risk", inputs_of(payments, true), {.model = learnt.model});
  }
};

const Fitted& fitted() {
  static const Fitted made;
  return made;
}

TEST_CASE("a model finds the bad payments that follow, and says why") {
  const auto& rest = fitted().rest;
  const auto scored = fitted().score(rest);
  CHECK(precision_of(scores_in(scored), rest) > 0.9);
  CHECK(fitted().learnt.number("forward_average_precision") > 0.7);
  CHECK_FALSE(scored.warned("history_restarted"));
  const auto small = std::ranges::find_if(
      rest, [](const Paid& paid) { return paid.payee == "a3" && paid.amount < 30; });
  CHECK(first_phrase(scored, small - rest.begin()) ==
        "{value} earlier payment{s} to the payee proved bad");
}

TEST_CASE("later payments, and labels that have not arrived, change no score") {
  const auto whole = scores_in(fitted().score(fitted().rest));
  for (const Index cut : {1, 130, 377}) {
    Ledger early(fitted().rest.begin(), fitted().rest.begin() + cut);
    for (auto& paid : early) {
      if (paid.arrival > early.back().time) paid.label = 1 - paid.label;
    }
    CHECK(scores_in(fitted().score(early)) == std::vector(whole.begin(), whole.begin() + cut));
  }
  auto flipped = fitted().rest;
  for (auto& paid : flipped) paid.label = 1 - paid.label;
  CHECK(scores_in(fitted().score(flipped)) != whole);
}

TEST_CASE("a stream equals the batch however it is cut, saved and reopened") {
  const auto& rest = fitted().rest;
  const auto whole = fitted().score(rest);
  Random random(2);
  auto stream = std::make_unique<Stream>("payment_risk", Setup{.model = fitted().learnt.model});
  std::vector<double> scores;
  for (Index at = 0; at < std::ssize(rest);) {
    const Index size = std::min(1 + random.below(30), std::ssize(rest) - at);
    const auto part = stream->push(inputs_of(std::span(rest).subspan(at, size), true));
    std::ranges::copy(scores_in(part), std::back_inserter(scores));
    CHECK(first_phrase(part, 0) == first_phrase(whole, at));
    if (random.below(3) == 0) {
      stream = std::make_unique<Stream>("payment_risk", Setup{.model = stream->save()});
    }
    at += size;
  }
  CHECK(scores == scores_in(whole));
}

TEST_CASE("a label that comes by id counts as one that arrived then") {
  Ledger ledger(fitted().rest.begin(), fitted().rest.begin() + 60);
  for (auto& paid : ledger) paid.label = -1;
  for (Index i = 0; i < 60; ++i) ledger[i].time = ledger[0].time + double(i);
  auto inputs = inputs_of(ledger, true);
  auto& labels = inputs.back().second;
  labels.put_texts("late.id", Texts{ledger[4].id, ledger[4].id, "unknown"});
  labels.put_vector("late.label", std::vector<std::int32_t>{1, 1, 1});
  labels.put_vector("late.before", std::vector<std::int32_t>{20, 25, 60});
  const auto streamed = Stream("payment_risk", {.model = fitted().learnt.model}).push(inputs);
  CHECK(streamed.notes.at("unmatched_labels") == "[1,2]");

  CHECK(scores_in(streamed) != scores_in(fitted().score(ledger)));
  ledger[4].label = 1;
  ledger[4].arrival = ledger[20].time;
  CHECK(scores_in(streamed) == scores_in(fitted().score(ledger)));
}

TEST_CASE("a model goes on from its history, unless the payments go back into it") {
  const auto ledger = random_ledger(400, 8);
  const auto learnt = run("payment_surprise", inputs_of(std::span(ledger).first(250)));
  const auto replayed = run("payment_surprise", inputs_of(ledger), {.model = learnt.model});
  const auto went_on =
      run("payment_surprise", inputs_of(std::span(ledger).subspan(250)), {.model = learnt.model});
  auto joined = scores_in(learnt);
  std::ranges::copy(scores_in(went_on), std::back_inserter(joined));
  CHECK(joined == scores_in(replayed));
  CHECK(replayed.warned("history_restarted"));

  Ledger with_stray(ledger.begin(), ledger.begin() + 250);
  with_stray.push_back({"x", "y", 30, ledger[300].time});
  const auto ahead = run("payment_surprise", inputs_of(with_stray));
  CHECK_FALSE(
      run("payment_surprise", inputs_of(std::span(ledger).subspan(250)), {.model = ahead.model})
          .warned("history_restarted"));
}

TEST_CASE("random labels are not learnt") {
  auto ledger = random_ledger(1500, 9);
  Random random(3);
  for (auto& paid : ledger) paid.label = std::int32_t(random.below(4) == 0);
  for (const auto& [with, note] :
       {std::pair{R"({"trees": 15})", "forward_roc_auc"},
        {R"({"trees": 15, "hindsight": true})", "cross_validated_roc_auc"}}) {
    const auto learnt = run("payment_risk", inputs_of(ledger, true), {.with = with});
    CHECK(precision_of(scores_in(learnt), ledger) < 0.3);
    CHECK(std::abs(learnt.number(note) - 0.5) < 0.1);
  }
}

TEST_CASE("known bad payments alone lead to others like them") {
  const auto ledger = random_ledger(800, 10);
  auto known = ledger;
  Index seen = 0;
  for (auto& paid : known) paid.label = paid.payee == "a3" && ++seen % 6 == 0 ? 1 : -1;
  const auto scores = scores_in(
      run("payment_risk", inputs_of(known, true), {.with = R"({"trees": 15, "hindsight": true})"}));
  std::vector<std::uint8_t> to_a3;
  to_a3.reserve(ledger.size());
  for (const auto& paid : ledger) to_a3.push_back(std::uint8_t(paid.payee == "a3"));
  CHECK(roc_auc(scores, to_a3) > 0.9);
}

TEST_CASE("with no labels a large sum between strangers leads, and lifts its accounts") {
  auto ledger = random_ledger(600, 11);
  ledger[300] = {"mule", "stranger", 9000, ledger[300].time};
  const auto inputs = inputs_of(ledger);
  const auto found = run("payment_surprise", inputs, {.with = R"({"hindsight": true})"});
  CHECK(descending_order(scores_in(found))[0] == 300);
  CHECK(first_phrase(found, 300) == "the amount is {value} (typical: {typical})");
  CHECK(found["scores"].contributions().value(300, 0) == 9000);

  const auto lifted = run("worst_payment", {inputs[0], {"scores", found["scores"]}},
                          {.with = R"({"discount": 1})"});
  const auto top = descending_order(scores_in(lifted));
  CHECK(lifted["scores"].rows->ids[top[0]] == "mule");
  CHECK(scores_in(lifted)[top[1]] == scores_in(found)[300]);
}

TEST_CASE("scores do not depend on threads, or on the order of the input") {
  auto ledger = random_ledger(700, 12);
  for (Index i = 0; i < std::ssize(ledger); ++i) ledger[i].time = double(i);
  const auto forwards =
      scores_in(run("payment_risk", inputs_of(ledger, true), {.with = few_trees, .threads = 1}));
  std::ranges::reverse(ledger);
  auto backwards =
      scores_in(run("payment_risk", inputs_of(ledger, true), {.with = few_trees, .threads = 3}));
  std::ranges::reverse(backwards);
  CHECK(forwards == backwards);
}

TEST_CASE("what cannot be scored is refused") {
  auto inputs = inputs_of(random_ledger(50, 13));
  const auto refusal = [&](const Setup& setup) {
    return error_of([&] { run("payment_surprise", inputs, setup); });
  };
  const auto with_hindsight = run("payment_surprise", inputs, {.with = R"({"hindsight": true})"});
  CHECK(refusal({.model = with_hindsight.model}).starts_with("cannot_score"));

  auto model = run("payment_surprise", inputs).model;
  inputs[0].second.remove("column.channel");
  CHECK(run("payment_surprise", inputs, {.model = model}).warned("missing_column"));
  model.put_scalar("period", -1.0);
  CHECK(refusal({.model = model}).starts_with("bad_model"));
  inputs[0].second.remove("all.time");
  CHECK(refusal({}).starts_with("no_times"));
}

}  // namespace
}  // namespace graphad::testing
