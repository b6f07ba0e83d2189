// Cross-outliers, after Papadimitriou and Faloutsos (2003): rows with far more rows of other
// classes close by than their classmates have, at any of several scales.
#include <cmath>

#include "plugins/baselines/problem.hpp"
#include "plugins/baselines/steps.hpp"
#include "support/classes.hpp"
#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad::baselines {
namespace {

/// Squared radii.
struct Scale {
  double counting;   ///< Rows of other classes are counted within this,
  double comparing;  ///< and the count is compared with those of classmates within this.
};

/// The most unusual count of one row.
struct Excess {
  double z = 0;
  double count = 0;
  double mean = 0;
};

GRAPHAD_VECTORISED void squared_distances(ConstMatrix points, Index from, double* out) noexcept {
  const double* x = points.data + from * points.columns;
  for (Index i = 0; i < points.rows; ++i) {
    const double* y = points.data + i * points.columns;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < points.columns; ++j) sum += (x[j] - y[j]) * (x[j] - y[j]);
    out[i] = sum;
  }
}

/// Calls `body(i, distances)` for the rows 0, stride, 2 stride, ...
void for_distances(ConstMatrix points, Index stride, const Workers& workers,
                   const std::function<void(Index, std::span<double>)>& body) {
  workers.for_blocks(block_count(points.rows, stride), 16, [&](Block block) {
    std::vector<double> distances(points.rows);
    for (Index i = block.begin; i < block.end; ++i) {
      squared_distances(points, i * stride, distances.data());
      body(i, distances);
    }
  });
}

/// For m = 64, 128, ...: the median distances to the (m / 16)-th and the m-th neighbour.
std::vector<Scale> scales_of(ConstMatrix points, const Workers& workers) {
  constexpr Index most_rows_for_a_median = 2048;
  std::vector<Index> sizes{64};
  while (sizes.back() * 2 <= points.rows / 2) sizes.push_back(sizes.back() * 2);

  const Index stride = block_count(points.rows, most_rows_for_a_median);
  Matrix counting(block_count(points.rows, stride), std::ssize(sizes));
  Matrix comparing = counting;
  for_distances(points, stride, workers, [&](Index i, std::span<double> distances) {
    std::ranges::sort(distances);
    for (Index s = 0; s < counting.columns; ++s) {
      counting(i, s) = distances[std::min(sizes[s] / 16, points.rows - 1)];
      comparing(i, s) = distances[std::min(sizes[s], points.rows - 1)];
    }
  });
  std::vector<Scale> scales(sizes.size());
  for (Index s = 0; s < counting.columns; ++s) {
    scales[s] = {median(take_column(counting, s)), median(take_column(comparing, s))};
  }
  return scales;
}

/// Rows by scales: how many rows of other classes are within the counting radius.
Matrix count_strangers(ConstMatrix points, std::span<const std::int32_t> label,
                       const std::vector<Scale>& scales, const Workers& workers) {
  Matrix counts(points.rows, std::ssize(scales));
  for_distances(points, 1, workers, [&](Index i, std::span<double> distances) {
    for (Index j = 0; j < points.rows; ++j) {
      for (Index s = counts.columns - 1; s >= 0 && distances[j] <= scales[s].counting; --s) {
        counts(i, s) += label[j] != label[i];
      }
    }
  });
  return counts;
}

std::vector<Excess> cross_outliers(ConstMatrix points, std::span<const std::int32_t> label,
                                   const Workers& workers) {
  constexpr double least_classmates = 5;
  struct Moments {
    double size = 0, sum = 0, squares = 0;
  };
  const auto scales = scales_of(points, workers);
  const auto counts = count_strangers(points, label, scales, workers);
  std::vector<Excess> excess(points.rows);
  for_distances(points, 1, workers, [&](Index i, std::span<double> distances) {
    std::vector<Moments> around(scales.size());
    for (Index j = 0; j < points.rows; ++j) {
      if (j == i || label[j] != label[i]) continue;
      for (Index s = counts.columns - 1; s >= 0 && distances[j] <= scales[s].comparing; --s) {
        around[s].size += 1;
        around[s].sum += counts(j, s);
        around[s].squares += counts(j, s) * counts(j, s);
      }
    }
    for (Index s = 0; s < counts.columns; ++s) {
      const auto [size, sum, squares] = around[s];
      if (size < least_classmates) continue;
      const double mean = sum / size;
      const double deviation = std::sqrt(std::max(squares / size - mean * mean, 0.0));
      const double z = (counts(i, s) - mean) / (deviation + 1);
      if (z > excess[i].z) excess[i] = {z, counts(i, s), mean};
    }
  });
  return excess;
}

}  // namespace

void run_cross_outlier(const Call& call) {
  const auto problem = Problem::of(call, 1);
  const auto rows = labelled_rows(problem.label);
  require_affordable(2 * std::pow(double(rows.size()), 2), problem.points.columns);
  auto label = problem.label;
  std::erase(label, LabelsView::unknown);
  const auto excess = cross_outliers(take_rows(problem.points, rows), label, workers_of(call));

  const auto scores = problem.add_scores(call);
  for (std::size_t i = 0; i < rows.size(); ++i) scores[rows[i]] = excess[i].z;
  clear_trusted(call, scores);

  auto output = call.output("scores");
  const auto why = add_contributions(
      output, problem.points.rows, Texts{"other labels"},
      Texts{"{value} record{s} with another label close by (around it: {typical})"}, 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (scores[rows[i]] == 0) continue;
    why.offer(rows[i],
              {.cause = 0, .share = 1, .value = excess[i].count, .typical = excess[i].mean});
  }
}

}  // namespace graphad::baselines
