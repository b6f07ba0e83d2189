// Seeded labelled tables, for the steps that audit labels.
#pragma once

#include "support/random.hpp"
#include "tests/support/matrices.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {

/// Row i is of class i % classes, in a round cloud `gap` along that class's own axis.
struct Clouds {
  Matrix points;
  std::vector<std::int32_t> label;

  Clouds(Index rows, Index columns, std::int32_t classes, double gap, std::uint64_t seed)
      : points(normal_matrix(rows, columns, seed)), label(rows) {
    for (Index i = 0; i < rows; ++i) {
      label[i] = std::int32_t(i % classes);
      points(i, label[i]) += gap;
    }
  }

  [[nodiscard]] Inputs inputs() const {
    const auto features = features_of(points);
    return {{"features", features}, {"labels", labels_of(features.rows, label)}};
  }
};

/// Evidence for the classes of `labels`.
inline Value evidence_of(const Value& labels, ConstMatrix values) {
  Value evidence("evidence", labels.rows);
  evidence.put_matrix("values", values);
  evidence.put_texts("classes", labels.texts("classes"));
  return evidence;
}

/// The share of rows whose most evident class is their label.
inline double agreement(ConstMatrix evidence, std::span<const std::int32_t> label) {
  double right = 0;
  for (Index i = 0; i < evidence.rows; ++i) {
    const auto row = evidence.row(i);
    right += std::ranges::max_element(row) - row.begin() == label[i] ? 1 : 0;
  }
  return right / double(evidence.rows);
}

}  // namespace graphad::testing
