// Hand-made and random files of payments.
#pragma once

#include <cmath>
#include <graphad/value.hpp>
#include <set>

#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {

struct Book {
  Index accounts = 0;
  bool timed = true;
  bool directed = true;
  std::vector<std::int32_t> source{}, target{};
  std::vector<double> amount{}, time{};

  void pay(Index from, Index to, double sum, double when) {
    source.push_back(std::int32_t(from));
    target.push_back(std::int32_t(to));
    amount.push_back(sum);
    time.push_back(timed ? when : 0);
  }
  /// Among the first `among` accounts, at whole times below `span`.
  void pay_at_random(Random& random, Index count, Index among, Index span, double spread = 6) {
    for (Index i = 0; i < count; ++i) {
      const Index from = random.below(among);
      const Index to = random.below(among);
      const double sum = 10 * std::exp(random.uniform(0, spread));
      pay(from, to, sum, double(random.below(span)));
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(source); }
  [[nodiscard]] GraphView view() const {
    return {
        accounts, directed, source, target, amount, {}, timed ? time : std::span<const double>{}};
  }
  [[nodiscard]] Value value() const {
    Value graph("graph", numbered_rows(accounts));
    graph.put_vector("source", source);
    graph.put_vector("target", target);
    graph.put_vector("weight", amount);
    if (timed) graph.put_vector("time", time);
    graph.put_scalar<std::uint8_t>("directed", directed);
    return graph;
  }
  template <class Edges>
  [[nodiscard]] std::set<Index> accounts_of(const Edges& edges) const {
    std::set<Index> all;
    for (const auto edge : edges) all.insert({source[edge], target[edge]});
    return all;
  }
};

inline std::set<Index> run_of(Index first, Index count) {
  std::set<Index> all;
  for (Index i = 0; i < count; ++i) all.insert(first + i);
  return all;
}

}  // namespace graphad::testing
