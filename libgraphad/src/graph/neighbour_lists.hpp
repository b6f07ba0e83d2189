// Each query's k nearest rows so far, kept in exact order from inexact distances.
#pragma once

#include <utility>

#include "graph/knn.hpp"
#include "linalg/lanes.hpp"
#include "support/huge_pages.hpp"

namespace graphad {

/// Lists of k empty places, each at an infinite distance.
[[nodiscard]] inline Neighbours empty_neighbours(Index rows, Index k) {
  return {rows, k, huge_vector(rows * k, INT32_MAX), huge_vector(rows * k, HUGE_VAL)};
}

/// The squared distances in `best` may be too small by the factor `slack`. Fetching a row to
/// measure it is slow, so that waits until the order of two rows is in doubt.
struct NeighbourLists {
  ConstMatrix queries;
  ConstMatrix reference;
  double slack;
  Neighbours& best;

  [[gnu::always_inline]] [[nodiscard]] double exact_distance2(Index query,
                                                              Index row) const noexcept {
    return lanes::squared_distance(queries.row(query).data(), reference.row(row).data(),
                                   queries.columns);
  }

  /// No row beyond this squared distance can enter the query's list.
  [[gnu::always_inline]] [[nodiscard]] double radius2(Index query) const noexcept {
    return best.distances2(query).back() * slack;
  }

  /// One step of an insertion sort. Of two rows at one distance, the earlier is the nearer.
  [[gnu::always_inline]] void insert(Index query, std::int32_t row,
                                     double distance2) const noexcept {
    double* const distances = &best.distance2[query * best.k];
    std::int32_t* const rows = &best.index[query * best.k];
    Index place = best.k;
    for (bool measured = false; place > 0; --place) {
      double& other = distances[place - 1];
      if (distance2 > other * slack) break;
      if (const bool in_doubt = distance2 * slack >= other; in_doubt) {
        if (slack > 1) {
          if (!std::exchange(measured, true)) distance2 = exact_distance2(query, row);
          other = exact_distance2(query, rows[place - 1]);
        }
        if (distance2 > other || (distance2 == other && row > rows[place - 1])) break;
      }
      if (place == best.k) continue;
      distances[place] = other;
      rows[place] = rows[place - 1];
    }
    if (place == best.k) return;
    distances[place] = distance2;
    rows[place] = row;
  }
};

}  // namespace graphad
