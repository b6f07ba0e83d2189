// The figures that follow from an account's own payments.
#pragma once

#include "graph/ledger.hpp"
#include "plugins/features/catalogue.hpp"
#include "plugins/features/ties.hpp"

namespace graphad::features {

struct Periods {
  double span;   ///< Of the whole graph.
  double burst;  ///< What counts as "at once".
};

/// Fills in counts, amounts, flow, bursts and their surprise, and lifetime, and hands each pair of
/// partners to `ties`. Linear in the payments.
void measure_activity(const GraphView& graph, const Ledger& ledger, const Periods& periods,
                      const Sheet& sheet, Ties& ties, const Workers& workers);

}  // namespace graphad::features
