#include "graph/k_means.hpp"

#include <numeric>

#include "graph/neighbour_lists.hpp"
#include "graph/packed_rows.hpp"
#include "support/random.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

void drop_empty_centres(Clustering& clustering) {
  std::vector<std::int32_t> place(clustering.centres.rows, -1), kept;
  for (const std::int32_t centre : clustering.of) place[centre] = 0;
  for (std::int32_t centre = 0; centre < clustering.centres.rows; ++centre) {
    if (place[centre] < 0) continue;
    place[centre] = std::int32_t(kept.size());
    kept.push_back(centre);
  }
  for (std::int32_t& centre : clustering.of) centre = place[centre];
  clustering.centres = take_rows(clustering.centres, kept);
}

void move_to_means(ConstMatrix rows, Clustering& clustering) {
  Matrix& centres = clustering.centres;
  std::vector<double> sizes(centres.rows);
  std::ranges::fill(centres.values, 0);
  for (Index i = 0; i < rows.rows; ++i) {
    ++sizes[clustering.of[i]];
    for (Index j = 0; j < rows.columns; ++j) centres(clustering.of[i], j) += rows(i, j);
  }
  for (Index centre = 0; centre < centres.rows; ++centre) {
    for (double& sum : centres.row(centre)) sum /= sizes[centre];
  }
}

}  // namespace

std::vector<std::int32_t> nearest_centres(ConstMatrix rows, ConstMatrix centres,
                                          const Workers& workers) {
  std::vector<std::int32_t> all(centres.rows);
  std::iota(all.begin(), all.end(), 0);
  const PackedRows packed(centres, std::move(all), typical_values(centres));
  Neighbours best = empty_neighbours(rows.rows, 1);
  workers.for_blocks(rows.rows, 384, [&](Block block) {
    std::vector<std::int32_t> chosen(block.end - block.begin);
    std::iota(chosen.begin(), chosen.end(), block.begin);
    packed.scan(rows, chosen, best);
  });
  return std::move(best.index);
}

Clustering k_means(ConstMatrix rows, Index count, Index rounds, std::uint64_t seed,
                   const Workers& workers) {
  Clustering clustering{take_rows(rows, Random(seed).sample(rows.rows, count)), {}};
  for (Index round = 0; round <= rounds; ++round) {
    if (round > 0) move_to_means(rows, clustering);
    clustering.of = nearest_centres(rows, clustering.centres, workers);
    drop_empty_centres(clustering);
  }
  return clustering;
}

}  // namespace graphad
