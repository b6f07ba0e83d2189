// Small groups of accounts that belong together.
#pragma once

#include <graphad/views.hpp>

namespace graphad::patterns {

inline constexpr Index largest_case = 50;

/// A pattern, and the rows for which it is the main one.
struct Scheme {
  Index accounts = 0;
  std::vector<std::int32_t> rows{};
};

struct Suspects {
  std::vector<std::int32_t> alerts;  ///< Rows, best first.
  std::vector<std::int32_t> known;   ///< Known bad rows, through which alerts may be linked.
  std::vector<Scheme> schemes{};
};

/// For each alert its case, numbered from 1 in the order of the alerts; none has more than
/// `largest_case`. Alerts that make up a fifth of a scheme are joined first. Groups then merge, the
/// strongest tie first, while their dealings with each other are a twentieth of all their dealings:
/// connected components, or communities, would bury a ring among the busy accounts that it touches.
/// One pass over the edges.
[[nodiscard]] std::vector<std::int32_t> group_alerts(const GraphView& graph,
                                                     const Suspects& suspects);

}  // namespace graphad::patterns
