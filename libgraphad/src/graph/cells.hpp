#pragma once

#include "graph/panel.hpp"

namespace graphad {

/// Reference rows sorted into the cells of k-means centres. A query is compared with its own cell,
/// and then only with cells that could hold something nearer. The matrix must outlive this.
class Cells {
 public:
  static constexpr Index unlimited = INT64_MAX;

  /// For searches of k neighbours, from 1 to the number of rows.
  Cells(ConstMatrix reference, Index k, const Workers& workers);

  /// Exact if `budget` is unlimited. Otherwise a query is compared with about that many rows, in
  /// the cells nearest to it. A query's answer does not depend on the others.
  [[nodiscard]] Neighbours search(ConstMatrix queries, Index budget, const Workers& workers) const;
  /// Exact, and quicker for a few scattered queries.
  [[nodiscard]] Neighbours compare_all(ConstMatrix queries, const Workers& workers) const;
  /// The mean number of rows that an exact search cannot rule out, from its `answer`.
  [[nodiscard]] double comparisons(ConstMatrix queries, const Neighbours& answer) const;

 private:
  struct Visit;

  /// Compares in full, once for both, the cells that are too close for much of either to be ruled
  /// out. Returns each cell's partners.
  std::vector<std::vector<std::int32_t>> exchange_close_cells(Neighbours& best,
                                                              const Workers& workers) const;

  ConstMatrix reference_;
  Index k_;
  Matrix centres_;
  std::vector<std::int32_t> home_;  ///< Each reference row's cell.
  std::vector<Panel> panels_;
  std::vector<double> radius_;
};

}  // namespace graphad
