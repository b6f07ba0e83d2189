#pragma once

#include <graphad/views.hpp>

namespace graphad {

/// A value of type `patterns`, beside the graph whose edges it names.
struct PatternsView {
  /// How many of an account's notable patterns its reason names.
  static constexpr Index named_in_a_reason = 2;

  TextView kind{};
  std::span<const double> score{};
  std::span<const Index> start{};
  std::span<const Index> edge{};

  [[nodiscard]] Index size() const { return kind.size(); }
  [[nodiscard]] std::span<const Index> edges_of(Index pattern) const {
    return edge.subspan(start[pattern], start[pattern + 1] - start[pattern]);
  }
  /// In ascending order.
  [[nodiscard]] std::vector<std::int32_t> accounts_of(Index pattern, const GraphView& graph) const {
    std::vector<std::int32_t> accounts;
    for (const auto e : edges_of(pattern)) {
      accounts.insert(accounts.end(), {graph.source[e], graph.target[e]});
    }
    std::ranges::sort(accounts);
    accounts.erase(std::ranges::unique(accounts).begin(), accounts.end());
    return accounts;
  }

  /// Whether a pattern is worth naming beside an account: chance would rarely make one like it, or
  /// its kind has ten at most, since nothing scores highly in a small file.
  [[nodiscard]] bool is_notable(Index pattern) const {
    if (score[pattern] > 2) return true;
    const Index first = std::max<Index>(0, pattern - 10);
    Index of_kind = 0;
    for (Index p = first; p < std::min(size(), pattern + 11); ++p) {
      of_kind += Index(kind[p] == kind[pattern]);
    }
    return of_kind <= 10;
  }

  /// Best first.
  [[nodiscard]] std::vector<Index> notable() const {
    std::vector<Index> chosen;
    for (Index p = 0; p < size(); ++p) {
      if (is_notable(p)) chosen.push_back(p);
    }
    std::ranges::stable_sort(chosen, std::greater{}, [&](Index p) { return score[p]; });
    return chosen;
  }

  /// Throws Error if the patterns name edges that the graph lacks.
  [[nodiscard]] static PatternsView of(const Arrays& value, const GraphView& graph) {
    const auto kind = value.texts("kind");
    const PatternsView view{kind, value.vector("score", kind.size()),
                            value.vector<Index>("start", kind.size() + 1),
                            value.vector<Index>("edge")};
    if (std::ranges::any_of(view.edge, [&](Index e) { return e >= graph.edges(); })) {
      throw Error("foreign_patterns",
                  "the patterns were found in another graph; connect the same graph to both");
    }
    return view;
  }
};

}  // namespace graphad
