// The layout of a supernodal Cholesky factor, and selected inversion on it.
#pragma once

#include "graph/csr.hpp"

namespace graphad {

/// Neighbouring columns of the factor with one pattern, stored as a dense column-major block.
struct Supernode {
  Index first;                  ///< Its first column.
  int width;                    ///< Its number of columns, which are also its first rows.
  std::span<const Index> rows;  ///< Rising.
  double* values;

  [[nodiscard]] int height() const { return int(rows.size()); }
  [[nodiscard]] std::span<const Index> rows_below() const { return rows.subspan(width); }
  [[nodiscard]] double* column(Index number) const { return values + (number - first) * height(); }
};

/// A factor that someone else owns. Each list of starts ends with the total.
struct Supernodes {
  std::span<const Index> node_at;  ///< For each column.
  std::span<const Index> column_start;
  const Index* row_start;
  const Index* value_start;
  const Index* rows;
  double* values;

  [[nodiscard]] Index size() const { return std::ssize(column_start) - 1; }
  [[nodiscard]] Supernode operator[](Index position) const {
    return {column_start[position],
            int(column_start[position + 1] - column_start[position]),
            {rows + row_start[position], rows + row_start[position + 1]},
            values + value_start[position]};
  }

  /// The supernode of each column.
  [[nodiscard]] std::vector<Index> owners() const;

  /// Calls visit(stored, i, j) for each i >= j, with the entry in row clique[i] and column
  /// clique[j]. The rows below a supernode are such a clique: the factor has all of those entries.
  template <class Visit>
  void for_each_entry(std::span<const Index> clique, std::span<const Index> owner,
                      const Visit& visit) const {
    const Index count = std::ssize(clique);
    std::vector<Index> place(count);
    for (Index j = 0; j < count;) {
      const Supernode later = (*this)[owner[clique[j]]];
      auto found = later.rows.begin();
      for (Index i = j; i < count; ++i) {
        if (*found != clique[i]) found = std::lower_bound(found, later.rows.end(), clique[i]);
        place[i] = found++ - later.rows.begin();
      }
      for (; j < count && clique[j] < later.first + later.width; ++j) {
        double* column = later.column(clique[j]);
        for (Index i = j; i < count; ++i) visit(column[place[i]], i, j);
      }
    }
  }
};

/// Solution::returning. Overwrites the factor with the inverse on the factor's own pattern
/// (Takahashi et al. 1973), at up to twice the cost of factorising.
[[nodiscard]] std::vector<double> returning_weights(const Csr& graph, const Supernodes& factor,
                                                    const Workers& workers);

}  // namespace graphad
