#include "graph/knn.hpp"

namespace graphad {
namespace {

GRAPHAD_VECTORISED double squared_gap(const double* a, const double* b, Index size) noexcept {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index j = 0; j < size; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

Neighbours compare_all(ConstMatrix queries, ConstMatrix reference, Index k, bool same,
                       const Workers& workers) {
  Neighbours found{queries.rows, k, std::vector<std::int32_t>(queries.rows * k),
                   std::vector<double>(queries.rows * k)};
  workers.for_blocks(queries.rows, 64, [&](Block block) {
    std::vector<std::pair<double, std::int32_t>> all;
    for (Index i = block.begin; i < block.end; ++i) {
      all.clear();
      for (std::int32_t j = 0; j < reference.rows; ++j) {
        if (same && i == j) continue;
        all.emplace_back(
            squared_gap(queries.row(i).data(), reference.row(j).data(), queries.columns), j);
      }
      std::partial_sort(all.begin(), all.begin() + k, all.end());
      for (Index j = 0; j < k; ++j) {
        found.distance2[i * k + j] = all[j].first;
        found.index[i * k + j] = all[j].second;
      }
    }
  });
  return found;
}

}  // namespace

Neighbours nearest_neighbours(ConstMatrix rows, Index k, const Workers& workers) {
  return compare_all(rows, rows, std::max<Index>(0, std::min(k, rows.rows - 1)), true, workers);
}

Neighbours nearest_among(ConstMatrix queries, ConstMatrix reference, Index k,
                         const Workers& workers) {
  return compare_all(queries, reference, std::min(k, reference.rows), false, workers);
}

}  // namespace graphad
