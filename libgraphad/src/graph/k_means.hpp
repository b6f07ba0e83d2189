#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad {

struct Clustering {
  Matrix centres;
  std::vector<std::int32_t> of;  ///< Each row's nearest centre.
};

/// Lloyd's algorithm from `count` seeded random rows. Centres that end with no rows are dropped.
[[nodiscard]] Clustering k_means(ConstMatrix rows, Index count, Index rounds, std::uint64_t seed,
                                 const Workers& workers = {});

/// For each row exactly the nearest centre, and the first of those that tie.
[[nodiscard]] std::vector<std::int32_t> nearest_centres(ConstMatrix rows, ConstMatrix centres,
                                                        const Workers& workers = {});

}  // namespace graphad
