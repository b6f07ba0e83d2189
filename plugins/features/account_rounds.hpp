// account_features by buckets. Accounts are measured in round 1, and from there the searches for
// triangles and for rings go on side by side.
#pragma once

#include "graph/round.hpp"
#include "plugins/features/activity.hpp"
#include "plugins/features/onward.hpp"

namespace graphad::features {

inline constexpr Index measuring_round = 1;

void run_account_round(const Call& call);

void start_groups(const Round& round, const Ties& ties, const Busyness& busyness,
                  const Sheet& sheet);
/// Returns whether every account has been told of its triangles.
[[nodiscard]] bool continue_groups(const Round& round);
void credit_groups(const Round& round, const Sheet& sheet);

/// These add the walks that are still under way to the total "walkers".
void start_rings(const Call& call, const Round& round, const Ledger& ledger, double window);
void continue_rings(const Call& call, const Round& round, double window);
/// Once no walk is left. Also adds the arrays of Rings::keep_best, with positions for edges.
void credit_rings(const Round& round, const Sheet& sheet, WritableArrays& output);

}  // namespace graphad::features
