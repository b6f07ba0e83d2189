#pragma once

#include <graphad/views.hpp>

namespace graphad {

/// A value of type `patterns`, beside the graph whose edges it names.
struct PatternsView {
  struct Membership {
    std::int32_t account;
    Index pattern;
  };

  TextView kind{};
  std::span<const double> score{};
  std::span<const Index> start{};
  std::span<const Index> edge{};
  std::span<const double> amount{};
  std::span<const std::uint8_t> excerpt{};

  /// Throws Error if the patterns name edges that the graph lacks.
  [[nodiscard]] static PatternsView of(const Arrays& value, const GraphView& graph);

  [[nodiscard]] Index size() const { return kind.size(); }
  [[nodiscard]] std::span<const Index> edges_of(Index pattern) const {
    return edge.subspan(start[pattern], start[pattern + 1] - start[pattern]);
  }
  /// The money that the pattern moves: for a cycle what went round, and not the sum of its hops.
  [[nodiscard]] double amount_of(Index pattern, const GraphView& graph) const;
  /// Whether it has more payments than it lists, so that its figures are lower bounds.
  [[nodiscard]] bool is_excerpt(Index pattern) const {
    return !excerpt.empty() && excerpt[pattern] != 0;
  }
  /// In ascending order.
  [[nodiscard]] std::vector<std::int32_t> accounts_of(Index pattern, const GraphView& graph) const;

  /// Whether a pattern is worth naming beside an account: chance would rarely make one like it, or
  /// its kind has ten at most, since nothing scores highly in a small file.
  [[nodiscard]] bool is_notable(Index pattern) const;
  /// Best first.
  [[nodiscard]] std::vector<Index> notable() const;

  /// For each account in turn, the two notable patterns that say most about it, the better first.
  /// A score counts by the account's share of the payments: one payer of a wide fan owes it little.
  [[nodiscard]] std::vector<Membership> main_memberships(const GraphView& graph) const;
};

}  // namespace graphad
