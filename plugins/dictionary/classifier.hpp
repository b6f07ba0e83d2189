// What the steps lc_ksvd and toddler share: fitting LC-KSVD to a table, and reading off classes.
#pragma once

#include "plugins/dictionary/label_consistent.hpp"
#include "plugins/dictionary/signals.hpp"
#include "support/column_reasons.hpp"

namespace graphad::dictionary {

struct Classifier {
  LabelledDictionary dictionary;
  std::vector<std::uint8_t> seen;  ///< For each class, whether any signal was labelled with it.
  std::int32_t positive = LabelsView::unknown;

  void save(WritableArrays& model) const;
  /// The model also holds the names of the classes.
  [[nodiscard]] static Classifier load(const Arrays& model);

  /// Writes a row's support for each class: a softmax of the class scores, or zeros if the code is
  /// empty. The reasons speak for the bad class, or where there is none for the likeliest.
  void judge(Index row, std::span<const double> signal, const SparseCodes& codes, Index place,
             std::span<double> support, const ColumnReasons& reasons) const;
};

/// The labelled rows of a table, in its order.
struct LabelledRows {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> labels;

  [[nodiscard]] static LabelledRows of(std::span<const std::int32_t> label);
};

/// Each row's support for each class, with reasons added to `output`. A step that is learning first
/// fits its model, and then judges each labelled row by a classifier that has not seen its fold.
[[nodiscard]] Matrix classify_table(const Call& call, const Signals& signals,
                                    WritableArrays& output);

}  // namespace graphad::dictionary
