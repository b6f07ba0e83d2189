// Telling far-off dates, such as 1970-01-01 for "not known" or a mistyped year, from real ones.
#pragma once

#include <limits>
#include <span>
#include <vector>

namespace graphad {

struct TimeBulk {
  double earliest = -std::numeric_limits<double>::infinity();
  double latest = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool holds(double time) const { return time >= earliest && time <= latest; }
};

/// The bounds beyond which a time is far off. The bulk grows from the shortest period that holds
/// half of the times, across every gap that is not several times its own length; dates also need
/// a gap of most of a year. Nothing is far off unless the bulk has two thirds of the times, of
/// which no one value counts for more than a twentieth. From at most 4096 evenly spaced times.
[[nodiscard]] TimeBulk bulk_of_times(std::span<const double> times, bool dated);

/// The times that are not far off, in their order; at least one, if there are any.
[[nodiscard]] std::vector<double> times_in_bulk(std::span<const double> times, bool dated);

}  // namespace graphad
