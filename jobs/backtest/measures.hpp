// How good a backtest's scores were.
#pragma once

#include <graphad/arrays.hpp>

#include "host/json_fwd.hpp"

namespace graphad {

/// A payment, or an account in one period, with the score that it got at the time.
struct Trial {
  enum class Truth : std::uint8_t { unknown, good, bad };

  double score = 0;  ///< NaN ranks last.
  double money = 0;
  Index period = 0;
  Index shift = 0;  ///< The stretch of time whose alerts it competes for.
  Truth truth = Truth::unknown;
  bool tainted = false;  ///< An account that it deals with had a bad label already.
  bool hit = false;      ///< By a rule or the watch list.
};

/// The summary's "overall", "largest_amounts", "no_earlier_bad_label", "at_threshold",
/// "calibration" and "periods"; and, `with_rules`, "rules". Every hit raises an alert, and the
/// highest scores of shift s fill what is left of `allowance[s]`. A figure that the labels cannot
/// give is null.
[[nodiscard]] Json measure_trials(std::span<const Trial> trials, Index periods,
                                  std::span<const Index> allowance, bool with_rules);

}  // namespace graphad
