#include "plugins/patterns/stakes.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "support/statistics.hpp"

namespace graphad::patterns {
namespace {

std::vector<double> sizes_of(const GraphView& graph, const Pattern& pattern) {
  std::vector<double> sizes;
  sizes.reserve(pattern.edges.size());
  for (const auto edge : pattern.edges) sizes.push_back(std::abs(graph.weight_of(edge)));
  return sizes;
}

/// What the accounts in the middle of a pattern both received and paid.
double amount_passed_on(const GraphView& graph, const Pattern& pattern) {
  struct Flow {
    double in = 0, out = 0;
    Index payments = 0;
  };
  std::map<std::int32_t, Flow> flows;
  for (const auto edge : pattern.edges) {
    auto& payer = flows[graph.source[edge]];
    auto& payee = flows[graph.target[edge]];
    payer.out += std::abs(graph.weight_of(edge));
    payee.in += std::abs(graph.weight_of(edge));
    ++payer.payments;
    ++payee.payments;
  }
  double passed = 0;
  for (const auto& [account, flow] : flows) {
    // Only the hub of a gather-scatter is in the middle, even if it pays one of its payers.
    if (pattern.kind == Kind::scatter_gather || flow.payments == std::ssize(pattern.edges)) {
      passed += std::min(flow.in, flow.out);
    }
  }
  return passed;
}

/// A payroll, or a run of direct debits, is one decision: each payment counts for its share.
double decisions_per_payment(const Search& search, const Pattern& pattern) {
  const double gap = search.background.batch_gap();
  if (gap == 0) return 1;
  const auto& graph = search.graph;
  double decisions = 0;
  for (const auto edge : pattern.edges) {
    const auto beside = [&](Payments all) {
      return between(all, graph.time[edge] - gap, graph.time[edge] + gap).size();
    };
    decisions += 1.0 / double(std::max(beside(search.ledger.out(graph.source[edge])),
                                       beside(search.ledger.in(graph.target[edge]))));
  }
  return decisions / double(pattern.edges.size());
}

}  // namespace

double amount_moved(const GraphView& graph, const Pattern& pattern) {
  if (pattern.kind == Kind::scatter_gather || pattern.kind == Kind::gather_scatter) {
    return amount_passed_on(graph, pattern);
  }
  const auto sizes = sizes_of(graph, pattern);
  return is_path(pattern.kind) ? std::ranges::min(sizes)
                               : std::accumulate(sizes.begin(), sizes.end(), 0.0);
}

double weighed_score(const Search& search, const Pattern& pattern) {
  const auto& background = search.background;
  auto sizes = sizes_of(search.graph, pattern);
  if (is_path(pattern.kind)) {
    const double hops = pattern.kind == Kind::cycle ? double(sizes.size()) : 1;
    return pattern.score + hops * background.size_surprise(std::ranges::min(sizes));
  }
  const double ordinary = -background.log_accounts();
  const double shape = std::lerp(ordinary, pattern.score, decisions_per_payment(search, pattern));
  return std::min(shape, pattern.score) + background.size_surprise(median(std::move(sizes)));
}

}  // namespace graphad::patterns
