// Which rows a supervised step learns from.
#pragma once

#include <graphad/views.hpp>

namespace graphad::ensemble {

struct TrainingSet {
  std::vector<std::int32_t> row;  ///< The labelled rows, and then the presumed ones.
  std::vector<std::int32_t> label;
  std::vector<double> weight;
  Index labelled = 0;

  [[nodiscard]] Index size() const { return std::ssize(row); }
  [[nodiscard]] Index presumed() const { return size() - labelled; }
  [[nodiscard]] Index count_of(std::int32_t wanted) const {
    return std::ranges::count(label, wanted);
  }
};

/// The labelled rows; of a class with over 50,000, a sample that is weighted to stand for it.
///
/// Known cases and reviewed alerts say nothing of what an ordinary row looks like. So with two
/// classes of which one is bad, random unlabelled rows are presumed good, at a tenth of the weight,
/// until there are `good_rows` good ones. That is done only if under a tenth of the rows have a
/// label, or under a quarter and most of those are bad, or if no label is good.
[[nodiscard]] TrainingSet training_set_of(const LabelsView& labels, Index good_rows,
                                          std::uint64_t seed);

}  // namespace graphad::ensemble
