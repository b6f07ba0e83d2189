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

/// Which of two partners is the busier.
struct Busyness {
  std::span<const float> load;     ///< Of each node: the logarithm of its number of payments.
  std::span<const Index> order{};  ///< Decides between equal loads. Empty: the rows do.

  [[nodiscard]] static float load_of(Index payments) { return float(std::log(double(payments))); }
  [[nodiscard]] Index order_of(Index node) const { return order.empty() ? node : order[node]; }
  [[nodiscard]] std::pair<float, Index> of(Index node) const {
    return {load[node], order_of(node)};
  }
};

/// For the accounts of the ledger: fills in counts, amounts, flow, bursts and their surprise, and
/// lifetime, and hands each tie with a busier partner to `ties`. Linear in the payments.
void measure_activity(const GraphView& graph, const Ledger& ledger, const Busyness& busyness,
                      const Periods& periods, const Sheet& sheet, Ties& ties,
                      const Workers& workers);

}  // namespace graphad::features
