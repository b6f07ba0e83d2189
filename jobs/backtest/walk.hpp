// The runs of a backtest, one period after another.
#pragma once

#include "jobs/backtest/measures.hpp"
#include "jobs/backtest/schedule.hpp"

namespace graphad {

struct Walk {
  std::vector<Trial> trials;  ///< Without their shifts.
  /// For each trial: its row among the input's payments or accounts, its reason, and what it hit.
  std::vector<std::int32_t> rows;
  Texts reasons, rules;
  std::vector<Index> bad_labels_known;  ///< At the start of each period.
};

// Both need labels with a bad class and times of arrival.

/// At the start of each period it fits a model, which then scores the period's payments as `score`
/// does, taking in labels as they arrive. Throws Error if no bad label arrives before the first.
[[nodiscard]] Walk walk_payments(const Request& request, const Dataset& dataset,
                                 const Schedule& schedule, Monitor& monitor);

/// At the end of each period it runs `detect` on all payments so far, with the labels that were
/// known at its start. The trials are the accounts that were active in it and had no label yet.
[[nodiscard]] Walk walk_accounts(const Request& request, const Dataset& dataset,
                                 const Schedule& schedule, Monitor& monitor);

}  // namespace graphad
