// Nearest rows by Euclidean distance, and the Gaussian graph on them.
#pragma once

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad {

/// For each row, k others from the nearest to the farthest.
struct Neighbours {
  Index rows = 0;
  Index k = 0;
  std::vector<std::int32_t> index;  ///< rows x k
  std::vector<double> distance2;    ///< rows x k; squared, from differences in double precision.
  bool exact = true;                ///< False if the search was cut short.
  double recall = 1;                ///< The share of true neighbours found, on a sample of rows.

  [[nodiscard]] std::span<const std::int32_t> of(Index row) const {
    return {index.data() + row * k, std::size_t(k)};
  }
  [[nodiscard]] std::span<const double> distances2(Index row) const {
    return {distance2.data() + row * k, std::size_t(k)};
  }
};

/// An exact search rules out whole cells of rows, but is quadratic where rows form no clusters. It
/// is used if it needs no more comparisons than `exact_rows` such rows would, or than `budget` for
/// each row. Otherwise each row is compared with `budget` others, in the cells nearest to it.
struct SearchLimits {
  Index exact_rows = 40'000;
  Index budget = 6'000;
};

/// Each row's min(k, rows - 1) nearest other rows; of two at one distance, the earlier. Squared
/// distances must be finite.
[[nodiscard]] Neighbours nearest_neighbours(ConstMatrix rows, Index k, const Workers& workers = {},
                                            SearchLimits limits = {});

/// Each query's min(k, reference rows) nearest reference rows, whatever the other queries are.
[[nodiscard]] Neighbours nearest_among(ConstMatrix queries, ConstMatrix reference, Index k,
                                       const Workers& workers = {}, SearchLimits limits = {});

[[nodiscard]] double squared_distance(std::span<const double> a,
                                      std::span<const double> b) noexcept;

/// A weight for each column: the largest |2 AUC - 1| with which it tells one class from the rest.
/// Rows labelled -1 are left out. All 1 if no column tells anything. To apply weights, multiply
/// each column by the square root of its own.
[[nodiscard]] std::vector<double> feature_weights(ConstMatrix rows,
                                                  std::span<const std::int32_t> labels,
                                                  const Workers& workers = {});

/// w_ij = exp(-distance2 / s_ij), never below exp(-600). A row's reach t_i is the squared distance
/// to its k-th neighbour.
struct KernelOptions {
  double width;        ///< The local scale is s_ij = width sqrt(t_i t_j).
  bool global{};       ///< One scale for all pairs instead:
  double bandwidth{};  ///< this, or the median reach if it is 0.
};

/// What `gaussian_graph` learnt: all that is needed to link new rows to the same graph.
struct GaussianKernel {
  std::vector<double> reach;
  double least_reach = 0;  ///< Keeps the scale of duplicate rows above 0.
  double width = 0;
  double bandwidth = 0;  ///< 0: the scale is local.
  double unit = 1;       ///< The factor that brought the mean degree to 1.

  /// rows x k weights, from new rows to their neighbours among the graph's rows.
  [[nodiscard]] Matrix weights(const Neighbours& neighbours) const;

  void save(WritableArrays& model) const;
  /// Throws Error unless the kernel is sound and was fitted on this many rows.
  [[nodiscard]] static GaussianKernel load(const Arrays& model, Index rows);
};

struct GaussianGraph {
  Csr graph;  ///< Joins two rows if either is a neighbour of the other. Its mean degree is 1.
  GaussianKernel kernel;
};

[[nodiscard]] GaussianGraph gaussian_graph(const Neighbours& neighbours,
                                           const KernelOptions& options,
                                           const Workers& workers = {});

}  // namespace graphad
