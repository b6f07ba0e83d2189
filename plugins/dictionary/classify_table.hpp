// What the steps lc_ksvd and toddler share: fitting a classifier to a table, and judging its rows.
#pragma once

#include "plugins/dictionary/logistic_classifier.hpp"
#include "plugins/dictionary/signals.hpp"

namespace graphad::dictionary {

/// The step's `features`, as its classifier takes them.
[[nodiscard]] Signals classifier_signals(const Call& call);

/// The labelled rows, in the table's order; of a class with more than `most_of_a_class`, a sample.
[[nodiscard]] TrainingSignals training_signals(const Signals& signals,
                                               std::span<const std::int32_t> label,
                                               Index most_of_a_class, std::uint64_t seed);
/// More would cost time and memory in the logistic fit, and add nothing to so few coefficients.
inline constexpr Index logistic_rows_of_a_class = 10'000;

struct Classified {
  Matrix support;             ///< Rows x classes.
  std::vector<double> error;  ///< The norm of each row's residual.
};

/// Adds the reasons to `output`. A step that is learning first fits its model, and then judges each
/// labelled row by a classifier that has not seen its fold.
[[nodiscard]] Classified classify_table(const Call& call, const Signals& signals,
                                        WritableArrays& output);

}  // namespace graphad::dictionary
