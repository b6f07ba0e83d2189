#include "support/time_bulk.hpp"

#include <algorithm>
#include <vector>

namespace graphad {
namespace {

/// Sorted, and with few copies of any one time, so that a placeholder cannot outvote real times.
std::vector<double> thinned_times(std::span<const double> times) {
  std::vector<double> sample(std::min<std::size_t>(times.size(), 4096));
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = times[i * times.size() / sample.size()];
  std::ranges::sort(sample);
  const std::size_t most_copies = 2 + sample.size() / 20;
  std::vector<double> kept;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (i < most_copies || sample[i] != sample[i - most_copies]) kept.push_back(sample[i]);
  }
  return kept;
}

/// Three lengths part 1970 from ten years that end today, and 300 days part a mistyped year from a
/// month. Steps have no such scale, and bursts are usual, so they need a far wider gap.
double widest_gap(double length, bool dated) {
  if (dated) return std::max(3 * length, 300 * 86400.0);
  return length > 0 ? 100 * length : std::numeric_limits<double>::infinity();
}

}  // namespace

TimeBulk bulk_of_times(std::span<const double> times, bool dated) {
  const auto sorted = thinned_times(times);
  if (sorted.size() < 3) return {};
  const std::size_t half = sorted.size() / 2;
  std::size_t first = 0;
  for (std::size_t i = 1; i + half < sorted.size(); ++i) {
    if (sorted[i + half] - sorted[i] < sorted[first + half] - sorted[first]) first = i;
  }
  for (std::size_t last = first + half;;) {
    const double gap = widest_gap(sorted[last] - sorted[first], dated);
    if (first > 0 && sorted[first] - sorted[first - 1] <= gap) {
      --first;
    } else if (last + 1 < sorted.size() && sorted[last + 1] - sorted[last] <= gap) {
      ++last;
    } else {
      const bool most = 3 * (last - first + 1) >= 2 * sorted.size();
      return most ? TimeBulk{sorted[first] - gap, sorted[last] + gap} : TimeBulk{};
    }
  }
}

std::vector<double> times_in_bulk(std::span<const double> times, bool dated) {
  std::vector<double> kept(times.begin(), times.end());
  std::erase_if(kept,
                [bulk = bulk_of_times(times, dated)](double time) { return !bulk.holds(time); });
  return kept;
}

}  // namespace graphad
