#include "graph/patterns_view.hpp"

#include <cmath>
#include <map>
#include <tuple>

namespace graphad {

PatternsView PatternsView::of(const Arrays& value, const GraphView& graph) {
  const auto kinds = value.texts("kind");
  const PatternsView view{kinds,
                          value.vector("score", kinds.size()),
                          value.vector<Index>("start", kinds.size() + 1),
                          value.vector<Index>("edge"),
                          value.optional("amount", kinds.size()),
                          value.optional<std::uint8_t>("excerpt", kinds.size())};
  if (std::ranges::any_of(view.edge, [&](Index e) { return e >= graph.edges(); })) {
    throw Error("foreign_patterns",
                "the patterns were found in another graph; connect the same graph to both");
  }
  return view;
}

double PatternsView::amount_of(Index pattern, const GraphView& graph) const {
  if (!amount.empty()) return amount[pattern];
  double sum = 0;
  for (const auto e : edges_of(pattern)) sum += std::abs(graph.weight_of(e));
  return sum;
}

std::vector<std::int32_t> PatternsView::accounts_of(Index pattern, const GraphView& graph) const {
  std::vector<std::int32_t> accounts;
  for (const auto e : edges_of(pattern)) {
    accounts.insert(accounts.end(), {graph.source[e], graph.target[e]});
  }
  std::ranges::sort(accounts);
  accounts.erase(std::ranges::unique(accounts).begin(), accounts.end());
  return accounts;
}

bool PatternsView::is_notable(Index pattern) const {
  constexpr Index few = 10;
  if (score[pattern] > 2) return true;
  Index of_kind = 0;
  for (Index p = std::max<Index>(0, pattern - few); p < std::min(size(), pattern + few + 1); ++p) {
    of_kind += Index(kind[p] == kind[pattern]);
  }
  return of_kind <= few && !std::isnan(score[pattern]);
}

std::vector<Index> PatternsView::notable() const {
  std::vector<Index> chosen;
  for (Index p = 0; p < size(); ++p) {
    if (is_notable(p)) chosen.push_back(p);
  }
  std::ranges::stable_sort(chosen, std::greater{}, [&](Index p) { return score[p]; });
  return chosen;
}

std::vector<PatternsView::Membership> PatternsView::main_memberships(const GraphView& graph) const {
  std::vector<std::tuple<std::int32_t, double, Index>> all;
  for (const auto pattern : notable()) {
    const auto edges = edges_of(pattern);
    std::map<std::int32_t, double> payments;
    for (const auto e : edges) {
      ++payments[graph.source[e]];
      ++payments[graph.target[e]];
    }
    const double each = std::max(score[pattern], 1.0) / double(edges.size());
    for (const auto& [account, count] : payments) all.emplace_back(account, -count * each, pattern);
  }
  std::ranges::sort(all);
  std::vector<Membership> kept;
  for (const auto& [account, weight, pattern] : all) {
    if (kept.size() < 2 || kept[kept.size() - 2].account != account) {
      kept.push_back({account, pattern});
    }
  }
  return kept;
}

}  // namespace graphad
