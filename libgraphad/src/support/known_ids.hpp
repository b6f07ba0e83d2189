// Labels kept by id in a model, for steps that start again on each new graph.
#pragma once

#include <graphad/views.hpp>

namespace graphad {

struct RowLabels {
  std::vector<std::int32_t> label;
  std::vector<std::uint8_t> trusted;
};

void save_labelled_ids(const LabelsView& labels, TextView ids, WritableArrays& model);

/// The model's labels, on those of its ids that occur among `ids`. Throws Error if one of them is
/// not among this many classes.
[[nodiscard]] RowLabels recall_labels(const Arrays& model, TextView ids, Index classes);

}  // namespace graphad
