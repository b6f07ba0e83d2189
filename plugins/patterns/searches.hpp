// The searches, one for each family of shapes. docs/cases.md defines the shapes and their scores.
#pragma once

#include "graph/ledger.hpp"
#include "plugins/patterns/background.hpp"
#include "plugins/patterns/pattern.hpp"

namespace graphad::patterns {

class RelayTable;

/// What the searches share. Each adds to `catches[worker]`, and notes there where it stopped early.
struct Search {
  const GraphView& graph;
  const Ledger& ledger;
  const Background& background;
  double window;
  const Workers& workers;
  std::span<Catch> catches;

  /// Calls `visit(account)` on one Visitor for each thread, made from this and the thread's Catch.
  template <class Visitor, class... Extra>
  void visit_accounts(const Extra&... extra) const {
    std::vector<Visitor> visitors;
    visitors.reserve(catches.size());
    for (auto& found : catches) visitors.emplace_back(*this, found, extra...);
    workers.for_blocks(ledger.accounts(), 256, [&](Block block) {
      for (Index account = block.begin; account < block.end; ++account) {
        visitors[block.worker].visit(std::int32_t(account));
      }
    });
  }
};

/// For each account its most unusual fan-in, fan-out and gather-scatter. Linear.
void find_fans(const Search& search);

/// The loosest bound on a relay's chance at which following every path takes about `steps` in all,
/// judged from a sample of payments. Infinite if all relays can be followed.
[[nodiscard]] double affordable_chance(const Search& search, double steps);

/// For each payment the most unusual cycle, and chain, that starts with it.
void find_paths(const Search& search, const RelayTable& relays);

/// The score that `find_paths` gives a cycle with these hops, whether or not it would reach it.
[[nodiscard]] double cycle_surprise(const Search& search, std::span<const std::uint32_t> hops);

/// For each source, and each sink that two relays reach from it, the window with most middles.
void find_scatter_gathers(const Search& search, const RelayTable& relays);

/// For each account the dense block of which it is the busiest member.
void find_dense_blocks(const Search& search);

}  // namespace graphad::patterns
