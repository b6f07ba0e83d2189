#include "jobs/stream/class_list.hpp"

#include "formats/read/labels.hpp"

namespace graphad {

ClassList::ClassList(const Training& training, const std::string& positive)
    : positive_(std::int32_t(training.positive)) {
  for (const auto& name : training.classes) names_.push_back(name);
  if (!positive.empty()) positive_ = class_of(positive);
}

std::int32_t ClassList::class_of(std::string_view text) {
  if (text.empty()) return LabelsView::unknown;
  const auto spelling = spellings_.add(text);
  if (spelling == std::ssize(class_of_spelling_)) class_of_spelling_.push_back(place(text));
  return class_of_spelling_[spelling];
}

/// Reads the names so far and the new text as a file of labels, so that the same spellings agree.
std::int32_t ClassList::place(std::string_view text) {
  if (is_unknown_label(text)) return LabelsView::unknown;
  const Index known = names_.size();
  auto rows = std::make_shared<Rows>(Rows{"classes", names_});
  rows->ids.push_back(text);
  CodedColumn column;
  for (Index row = 0; row <= known; ++row) column.set(row, rows->ids[row]);
  Monitor unheard;
  const auto value = labels_of(column, "", rows, unheard);
  const auto read = value.labels();

  const auto same =
      std::int32_t(std::ranges::find(read.label, read.label[known]) - read.label.begin());
  if (same == known) names_.push_back(text);
  if (positive_ < 0 && read.positive >= 0) {
    const auto bad = std::ranges::find(read.label, read.positive);
    if (bad != read.label.end()) positive_ = std::int32_t(bad - read.label.begin());
  }
  return same;
}

Value ClassList::labels(std::span<const std::int32_t> of_rows,
                        std::shared_ptr<const Rows> rows) const {
  Value labels("labels", std::move(rows));
  labels.put_vector("label", of_rows);
  labels.put_texts("classes", names_);
  labels.put_scalar("positive", positive_);
  return labels;
}

}  // namespace graphad
