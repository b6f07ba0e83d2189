#pragma once

#include <graphad/arrays.hpp>

#include "support/matrix.hpp"

namespace graphad {

/// Linear interpolation between order statistics; 0 for no values. Linear time.
[[nodiscard]] double quantile(std::vector<double> values, double level);
[[nodiscard]] double median(std::vector<double> values);

/// No value may be NaN. Quicker than std::sort, and more so where many are 0.
void sort_rising(std::vector<double>& values);

/// Each column's median over at most 4096 evenly spaced rows: the "typical" of a contribution.
[[nodiscard]] std::vector<double> typical_values(ConstMatrix matrix);

/// Positions from the largest value to the smallest; ties in input order, NaN last.
[[nodiscard]] std::vector<std::int32_t> descending_order(std::span<const double> values);

/// Ranks from 1 for the smallest value; ties share their mean rank.
[[nodiscard]] std::vector<double> average_ranks(std::span<const double> values);

/// How well scores find the rows whose truth is 1. Equal scores count as one threshold, so the
/// order of rows cannot help. NaN where a class that the measure needs is absent.
[[nodiscard]] double roc_auc(std::span<const double> scores, std::span<const std::uint8_t> truth);
[[nodiscard]] double average_precision(std::span<const double> scores,
                                       std::span<const std::uint8_t> truth);
/// A tie across the cut counts by its share of true rows.
[[nodiscard]] double precision_at(Index k, std::span<const double> scores,
                                  std::span<const std::uint8_t> truth);

}  // namespace graphad
