#pragma once

#include <graphad/views.hpp>

#include "plugins/patterns/pattern.hpp"
#include "support/parallel.hpp"

namespace graphad::patterns {

struct FindOptions {
  double window;            ///< The longest time from a pattern's first payment to its last.
  Index limit;              ///< Patterns of each kind.
  bool slow_paths = false;  ///< Cycles and chains may take longer than the window.
  /// Cycles that reasons name. Each is listed, whatever the window, the limit and the merging.
  std::vector<Pattern> cited{};
};

struct Found {
  std::vector<Pattern> patterns;  ///< By kind, then best first. Edges are in time order.
  std::vector<Kind> cut_short;    ///< A bound on the search may have hidden some of these.
  std::vector<Kind> capped;       ///< There may be more of these than were kept.
  Index merged = 0;               ///< Near-duplicates for which a better pattern stands.
};

/// The candidates of every kind, before merging: at most `options.limit` of each. The `cited`
/// cycles get their scores.
[[nodiscard]] Catch find_candidates(const GraphView& graph, const FindOptions& options,
                                    const Workers& workers, std::span<Pattern> cited = {});

/// Drops each candidate that has more than half of its pairs of accounts in a better one of its
/// kind, or nine tenths in a better one of another, and keeps the best `limit` of each kind.
[[nodiscard]] Found merge_candidates(const GraphView& graph, std::vector<Pattern> candidates,
                                     Index limit);

/// An undirected graph has cycles and dense blocks only. Time and memory are linear in the edges.
[[nodiscard]] Found find_patterns(const GraphView& graph, const FindOptions& options,
                                  const Workers& workers);

}  // namespace graphad::patterns
