// Payments for tests, and the values that a step reads them from.
#pragma once

#include <cmath>

#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {

struct Paid {
  std::string payer;  ///< Empty: the outside.
  std::string payee;
  double amount = 1;
  double time = 0;
  std::int32_t label = -1;
  double arrival = NAN;
  std::string channel = "web";
  std::string id{};
};
using Ledger = std::vector<Paid>;

/// Accounts and categories are numbered as they turn up, so the numbers differ between batches.
inline Inputs inputs_of(std::span<const Paid> ledger, bool with_labels = false) {
  Rows accounts{"accounts", {}};
  Rows payments{"payments", {}};
  Texts channels;
  const auto place = [](Texts& texts, const std::string& text) {
    if (!text.empty() && texts.view().find(text) < 0) texts.push_back(text);
    return std::int32_t(texts.view().find(text));
  };
  std::vector<std::int32_t> source, target, channel, label;
  std::vector<double> amount, time, arrival;
  for (const auto& paid : ledger) {
    source.push_back(place(accounts.ids, paid.payer));
    target.push_back(place(accounts.ids, paid.payee));
    channel.push_back(place(channels, paid.channel));
    amount.push_back(paid.amount);
    time.push_back(paid.time);
    label.push_back(paid.label);
    arrival.push_back(paid.arrival);
    payments.ids.push_back(paid.id);
  }
  Value graph("graph", std::make_shared<const Rows>(std::move(accounts)));
  graph.put_vector("all.source", source);
  graph.put_vector("all.target", target);
  graph.put_vector("all.weight", amount);
  graph.put_vector("all.time", time);
  graph.put_vector("column.channel", channel);
  graph.put_texts("categories.channel", channels);
  const auto rows = std::make_shared<const Rows>(std::move(payments));
  Inputs inputs{{"graph", graph}, {"payments", Value("payments", rows)}};
  if (!with_labels) return inputs;
  auto& labels = inputs.emplace_back("labels", labels_of(rows, label)).second;
  if (!std::ranges::all_of(arrival, [](double x) { return std::isnan(x); })) {
    labels.put_vector("time", arrival);
  }
  return inputs;
}

/// In time order, with ties, payments to oneself and to the outside. Payments to a3 and large ones
/// are bad, and labels take from 0 to 60 steps to arrive.
inline Ledger random_ledger(Index size, std::uint64_t seed) {
  Random random(seed);
  Ledger ledger;
  double time = 0;
  for (Index i = 0; i < size; ++i) {
    const auto account = [&] { return "a" + std::to_string(random.below(1 + random.below(40))); };
    time += 0.5 * double(random.below(4));
    Paid paid{account(), random.below(20) == 0 ? "" : account(), 30 * std::exp(random.normal()),
              time};
    paid.label = std::int32_t(paid.payee == "a3" || paid.amount > 200);
    paid.arrival = time + random.uniform(0, 60);
    paid.channel = random.below(5) == 0 ? "branch" : "web";
    paid.id = "p" + std::to_string(i);
    ledger.push_back(paid);
  }
  return ledger;
}

}  // namespace graphad::testing
