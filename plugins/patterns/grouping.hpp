// Small groups of accounts that belong together.
#pragma once

#include <graphad/views.hpp>

namespace graphad::patterns {

inline constexpr Index largest_case = 50;

/// Accounts with something in common, such as a pattern, an owner or a device.
struct Bond {
  Index accounts = 0;
  std::vector<std::int32_t> rows{};  ///< Those of them that it may join.
};

struct Suspects {
  std::vector<std::int32_t> alerts;  ///< Rows, best first.
  std::vector<std::int32_t> known;   ///< Known bad rows, through which alerts may be linked.
  std::vector<Bond> bonds{};         ///< The firmest first.
};

/// For each alert its case, numbered from 1 in the order of the alerts; none has more than
/// `largest_case`. Suspects that make up a fifth of a bond are joined first. Groups then merge, the
/// strongest tie first, while at least 5% of their payments or money are with each other: connected
/// components, or communities, would bury a ring among the busy accounts that it touches.
/// One pass over the edges.
[[nodiscard]] std::vector<std::int32_t> group_alerts(const GraphView& graph,
                                                     const Suspects& suspects);

}  // namespace graphad::patterns
