// Money that comes back to where it started.
#pragma once

#include "graph/ledger.hpp"
#include "plugins/features/catalogue.hpp"

namespace graphad::features {

/// Fills in the figures of rings: 3 to 12 payments through distinct accounts, in time order and
/// within `window`, that end where they began.
///
/// Listing every ring is exponential, and most pass through hubs by chance. So this follows the
/// money: each receipt is linked to at most two later payments that plausibly pass it on, and only
/// those links are walked, a bounded number from each payment. Linear in the payments.
/// Returns how many walks were cut short.
Index measure_rings(const GraphView& graph, const Ledger& ledger, double window, const Sheet& sheet,
                    const Workers& workers);

}  // namespace graphad::features
