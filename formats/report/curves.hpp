// The figures behind the page's charts.
#pragma once

#include "formats/findings/ranking.hpp"

namespace graphad::report {

/// Of the finite scores, in equal bins.
struct Histogram {
  double low = 0;
  double high = 0;
  std::vector<Index> counts{};
  std::vector<Index> listed{};  ///< Of the first `alerts` rows of the ranking.
};

[[nodiscard]] Histogram histogram_of(const Ranking& ranking, Index alerts);

/// What reading down the queue finds. Rows with a verdict do not count: the run was told of them.
struct Yield {
  Index rows = 0;
  Index positives = 0;
  double average_precision = 0;
  double roc_auc = 0;
  /// Rows read, and true ones among them, at a few hundred places where the score changes.
  std::vector<std::pair<Index, Index>> found{};
};

/// A truth that names only bad rows makes all others good.
[[nodiscard]] Yield yield_of(const Ranking& ranking, const LabelsView& truth);

}  // namespace graphad::report
