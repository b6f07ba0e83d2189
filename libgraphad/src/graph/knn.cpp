#include "graph/knn.hpp"

#include <cmath>

#include "graph/inverted_file.hpp"
#include "graph/neighbour_lists.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

constexpr Index sampled_queries = 240;

Matrix sample_of(ConstMatrix rows) {
  return take_rows(rows, Random(2).sample(rows.rows, sampled_queries));
}

/// The share of the sampled queries' neighbours that are as near as the true ones, without the
/// first `skipped` of each.
double recall_of(const Neighbours& found, const Neighbours& truth, Index skipped) {
  const auto sample = Random(2).sample(found.rows, sampled_queries);
  Index right = 0;
  for (Index i = 0; i < truth.rows; ++i) {
    for (const double distance2 : found.distances2(sample[i]).subspan(skipped)) {
      right += distance2 <= truth.distances2(i).back() ? 1 : 0;
    }
  }
  return double(right) / double(truth.rows * (truth.k - skipped));
}

/// A row at an infinite or undefined distance would have no neighbours at all.
void require_measurable(ConstMatrix rows) {
  if (std::ranges::all_of(rows.flat(), [](double x) { return std::abs(x) <= 1e150; })) return;
  throw Error("values_too_large",
              "distances cannot be measured between values beyond 1e150; scale the columns, or fit "
              "again if the model is damaged");
}

/// With `own`, the queries are the reference rows, and each finds itself first.
Neighbours search_index(ConstMatrix queries, ConstMatrix reference, Index k, bool own,
                        const Workers& workers, SearchLimits limits) {
  if (queries.rows == 0 || k == 0) return empty_neighbours(queries.rows, k);
  require_measurable(reference);
  if (!own) require_measurable(queries);
  const InvertedFile index(reference, k, workers);
  if (reference.rows <= limits.exact_rows)
    return index.search(queries, InvertedFile::unlimited, workers);

  // Only the reference rows decide, so that a query's answer does not depend on its batch.
  const Matrix sample = sample_of(reference);
  Neighbours truth = index.brute_force(sample, workers);
  const Index budget = std::max(limits.budget, 40 * k);
  const double affordable = std::pow(double(limits.exact_rows), 2) / double(reference.rows);
  if (index.comparisons(sample, truth) <= std::max(affordable, double(budget))) {
    return index.search(queries, InvertedFile::unlimited, workers);
  }
  Neighbours found = index.search(queries, budget, workers);
  if (!own) truth = index.brute_force(sample_of(queries), workers);
  found.exact = false;
  found.recall = recall_of(found, truth, own ? 1 : 0);
  return found;
}

/// A row among more than k copies may be missing from its own list; then the last place goes.
void drop_own_rows(Neighbours& found) {
  Index kept = 0;
  for (Index row = 0; row < found.rows; ++row) {
    const Index own =
        std::min(std::ranges::find(found.of(row), row) - found.of(row).begin(), found.k - 1);
    for (Index place = 0; place < found.k; ++place) {
      if (place == own) continue;
      found.index[kept] = found.index[row * found.k + place];
      found.distance2[kept++] = found.distance2[row * found.k + place];
    }
  }
  --found.k;
  found.index.resize(kept);
  found.distance2.resize(kept);
}

}  // namespace

Neighbours nearest_neighbours(ConstMatrix rows, Index k, const Workers& workers,
                              SearchLimits limits) {
  if (rows.rows < 2 || k == 0) return empty_neighbours(rows.rows, 0);
  Neighbours found = search_index(rows, rows, std::min(k + 1, rows.rows), true, workers, limits);
  drop_own_rows(found);
  return found;
}

Neighbours nearest_among(ConstMatrix queries, ConstMatrix reference, Index k,
                         const Workers& workers, SearchLimits limits) {
  return search_index(queries, reference, std::min(k, reference.rows), false, workers, limits);
}

}  // namespace graphad
