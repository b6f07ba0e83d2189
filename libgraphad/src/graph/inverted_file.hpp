#pragma once

#include "graph/packed_rows.hpp"

namespace graphad {

/// An inverted file index: reference rows listed under their nearest k-means centre. A query scans
/// its home cell, and then probes only cells that could hold something nearer. The matrix must
/// outlive this.
class InvertedFile {
 public:
  static constexpr Index unlimited = INT64_MAX;

  /// For searches of k neighbours, from 1 to the number of rows.
  InvertedFile(ConstMatrix reference, Index k, const Workers& workers);

  /// Exact if `budget` is unlimited. Otherwise a query is compared with about that many rows, in
  /// the cells nearest to it. A query's answer does not depend on the others.
  [[nodiscard]] Neighbours search(ConstMatrix queries, Index budget, const Workers& workers) const;
  /// Exact, and quicker for a few scattered queries.
  [[nodiscard]] Neighbours brute_force(ConstMatrix queries, const Workers& workers) const;
  /// The mean number of rows that an exact search cannot rule out, from its `answer`.
  [[nodiscard]] double comparisons(ConstMatrix queries, const Neighbours& answer) const;

 private:
  struct BatchSearch;

  /// Compares in full, once for both, the cells that are too close for much of either to be ruled
  /// out. Returns each cell's partners.
  std::vector<std::vector<std::int32_t>> join_close_cells(Neighbours& best,
                                                          const Workers& workers) const;

  ConstMatrix reference_;
  Index k_;
  Matrix centres_;
  std::vector<std::int32_t> home_;  ///< Each reference row's cell.
  std::vector<PackedRows> lists_;
  std::vector<double> radius_;
};

}  // namespace graphad
