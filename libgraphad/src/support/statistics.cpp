#include "support/statistics.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace graphad {
namespace {

/// Calls visit(rows) for each set of equal values, from the largest down.
template <class Visit>
void for_each_tie(std::span<const double> values, const Visit& visit) {
  const auto order = descending_order(values);
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && same(values[order[end]], values[order[begin]])) ++end;
    visit(std::span(order).subspan(begin, end - begin));
  }
}

double count_true(std::span<const std::int32_t> rows, std::span<const std::uint8_t> truth) {
  return double(std::ranges::count_if(rows, [&](auto row) { return truth[row] != 0; }));
}

double ratio_or_nan(double top, double bottom) {
  return bottom > 0 ? top / bottom : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

double quantile(std::vector<double> values, double level) {
  if (values.empty()) return 0;
  const double place = level * double(values.size() - 1);
  const auto lower = values.begin() + Index(place);
  std::nth_element(values.begin(), lower, values.end());
  const double fraction = place - std::floor(place);
  if (fraction == 0) return *lower;
  return std::lerp(*lower, *std::min_element(lower + 1, values.end()), fraction);
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

void sort_rising(std::vector<double>& values) {
  const auto zeros = std::erase(values, 0.0);
  boost::sort::pdqsort_branchless(values.begin(), values.end());
  values.insert(std::ranges::lower_bound(values, 0.0), zeros, 0.0);
}

std::vector<double> typical_values(ConstMatrix matrix) {
  const Index used = std::min<Index>(matrix.rows, 4096);
  std::vector<double> typical(matrix.columns);
  std::vector<double> sample(used);
  for (Index j = 0; j < matrix.columns; ++j) {
    for (Index i = 0; i < used; ++i) sample[i] = matrix(i * matrix.rows / used, j);
    typical[j] = median(sample);
  }
  return typical;
}

std::vector<std::int32_t> descending_order(std::span<const double> values) {
  // Sorting the keys themselves, not positions into them, keeps the sort in cache.
  std::vector<std::pair<double, std::int32_t>> keyed;
  keyed.reserve(values.size());
  std::vector<std::int32_t> missing;
  for (std::int32_t i = 0; i < std::ssize(values); ++i) {
    if (std::isnan(values[i])) {
      missing.push_back(i);
    } else {
      keyed.emplace_back(values[i], i);
    }
  }
  std::ranges::stable_sort(keyed, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<std::int32_t> order;
  order.reserve(values.size());
  for (const auto& item : keyed) order.push_back(item.second);
  order.insert(order.end(), missing.begin(), missing.end());
  return order;
}

std::vector<double> average_ranks(std::span<const double> values) {
  std::vector<double> ranks(values.size());
  auto highest = double(values.size());
  for_each_tie(values, [&](auto rows) {
    for (const auto row : rows) ranks[row] = highest - double(rows.size() - 1) / 2;
    highest -= double(rows.size());
  });
  return ranks;
}

double roc_auc(std::span<const double> scores, std::span<const std::uint8_t> truth) {
  double hits = 0;
  double misses = 0;
  double ordered_pairs = 0;
  for_each_tie(scores, [&](auto rows) {
    const double new_hits = count_true(rows, truth);
    const double new_misses = double(rows.size()) - new_hits;
    ordered_pairs += new_misses * (hits + new_hits / 2);
    hits += new_hits;
    misses += new_misses;
  });
  return ratio_or_nan(ordered_pairs, hits * misses);
}

double average_precision(std::span<const double> scores, std::span<const std::uint8_t> truth) {
  double seen = 0;
  double hits = 0;
  double total = 0;
  for_each_tie(scores, [&](auto rows) {
    const double new_hits = count_true(rows, truth);
    seen += double(rows.size());
    hits += new_hits;
    total += new_hits * hits / seen;
  });
  return ratio_or_nan(total, hits);
}

double precision_at(Index k, std::span<const double> scores, std::span<const std::uint8_t> truth) {
  double seen = 0;
  double hits = 0;
  for_each_tie(scores, [&](auto rows) {
    const double taken = std::min(double(rows.size()), double(k) - seen);
    hits += count_true(rows, truth) * taken / double(rows.size());
    seen += taken;
  });
  return ratio_or_nan(hits, seen);
}

}  // namespace graphad
