// The part of a large input that a page has room for.
#pragma once

#include "graph/patterns_view.hpp"

namespace graphad::report {

struct Alert {
  std::int32_t account = 0;  ///< A row of the graph.
  double case_number = 0;    ///< NaN if it is in none.
};

/// An alert's payments: the figures count them all.
struct Dealings {
  Index paid = 0;
  Index received = 0;
  double amount_paid = 0;
  double amount_received = 0;
  std::vector<Index>
      edges{};  ///< Those within its case, then with other suspects, then the largest.
};

/// For each alert, in one pass over the edges. `known_bad` lists further suspects.
[[nodiscard]] std::vector<Dealings> dealings_of(const GraphView& graph,
                                                std::span<const Alert> alerts,
                                                std::span<const std::int32_t> known_bad);

struct ShownPattern {
  Index position = 0;  ///< Among all patterns.
  Index accounts = 0;
  Index alerts = 0;
  std::vector<Index> edges{};  ///< Of a long pattern, the first and the last.
};

struct ShownPatterns {
  std::vector<ShownPattern> patterns;        ///< In their order among all.
  std::vector<std::vector<Index>> of_alert;  ///< Positions among all patterns.
};

/// The best of each kind, those that the alerts' reasons name, and those that lie within one case.
[[nodiscard]] ShownPatterns patterns_to_show(const GraphView& graph, const PatternsView& patterns,
                                             std::span<const Alert> alerts);

/// As much of one graph of a collection as can be drawn.
struct Sketch {
  Index nodes = 0;  ///< Of the whole graph, like `edges`.
  Index edges = 0;
  Index drawn = 0;
  std::vector<std::pair<Index, Index>> links{};
  std::vector<std::int32_t> kinds{};  ///< Of each drawn node; empty if the graphs have none.
};

[[nodiscard]] Sketch sketch_of(const Arrays& subgraphs, Index row);

}  // namespace graphad::report
