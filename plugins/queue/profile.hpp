// What the customers' table says of an account.
#pragma once

#include "graph/payments_view.hpp"
#include "plugins/queue/figures.hpp"

namespace graphad::queue {

/// Brings skewed quantities such as income to a scale on which differences compare.
[[nodiscard]] inline double signed_log(double x) {
  return std::copysign(std::log1p(std::abs(x)), x);
}

/// When each account was opened, from the step's port `dates`, if a column's name says so: a date
/// of birth must not pass for it. NaN where it is not known.
[[nodiscard]] std::span<const double> opening_dates(const Call& call);

/// The last of these times that is not far off; -infinity if there is none.
[[nodiscard]] double last_time_of(std::span<const double> times, bool of_payments);

/// Fills in `new_account`: 1 if opened `now`, and half if a year old by then.
void measure_newness(std::span<const double> opened, double now, MatrixView<double> figure);

/// Saves the scales of the quantities in the step's `table`.
void learn_profile(const Call& call);

/// Fills in `odd_profile`: the largest z-score among the quantities of the step's `table`, if it
/// is over 3. A column with few values may be a code for a country or the like, and is left out.
void measure_profile(const Call& call, MatrixView<double> figure, MatrixView<std::int32_t> witness);

}  // namespace graphad::queue
