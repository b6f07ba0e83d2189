#include "support/classes.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace graphad {

std::vector<std::vector<std::int32_t>> rows_by_class(std::span<const std::int32_t> label,
                                                     Index classes) {
  std::vector<std::vector<std::int32_t>> members(classes);
  for (const auto row : labelled_rows(label)) members[label[row]].push_back(row);
  return members;
}

std::vector<std::int32_t> labelled_rows(std::span<const std::int32_t> label) {
  std::vector<std::int32_t> rows;
  for (std::int32_t row = 0; row < std::ssize(label); ++row) {
    if (label[row] != LabelsView::unknown) rows.push_back(row);
  }
  return rows;
}

void require_classes(const LabelsView& labels, Index least) {
  const auto members = rows_by_class(labels.label, labels.classes.size());
  std::vector<Index> present;
  for (Index c = 0; c < std::ssize(members); ++c) {
    if (!members[c].empty()) present.push_back(c);
  }
  if (present.size() < 2) {
    const auto found = present.empty()
                           ? std::string("no row is labelled")
                           : fmt::format("every label is \"{}\"", labels.classes[present[0]]);
    throw Error("too_few_classes", found + "; this method needs rows of at least two classes");
  }
  constexpr Index most_cells = 200'000'000;  // Evidence takes 8 bytes for each, several times over.
  if (labels.classes.size() > 2 && labels.classes.size() * std::ssize(labels.label) > most_cells) {
    throw Error("too_many_classes",
                fmt::format("{} rows by {} classes is over the limit of {}; is the label an id or "
                            "a measurement?",
                            labels.label.size(), labels.classes.size(), most_cells));
  }
  for (const Index c : present) {
    if (std::ssize(members[c]) >= least) continue;
    throw Error("class_too_small",
                fmt::format("this method needs {} rows of each class, and \"{}\" has {}; leave "
                            "that class unlabelled, or choose another method",
                            least, labels.classes[c], members[c].size()));
  }
}

std::vector<std::int32_t> labels_among(TextView classes, const LabelsView& labels) {
  std::unordered_map<std::string_view, std::int32_t> position;
  for (std::int32_t c = 0; c < classes.size(); ++c) position.emplace(classes[c], c);

  std::vector<std::int32_t> matched(labels.label.size(), LabelsView::unknown);
  for (const auto row : labelled_rows(labels.label)) {
    const auto name = labels.classes[labels.label[row]];
    const auto found = position.find(name);
    if (found == position.end()) {
      throw Error("unknown_class",
                  fmt::format("the label \"{}\" is not one of the classes that were learnt", name));
    }
    matched[row] = found->second;
  }
  return matched;
}

std::int32_t strongest_rival(std::span<const double> evidence, std::int32_t own) {
  std::int32_t best = own == 0 ? 1 : 0;
  for (std::int32_t c = best + 1; c < std::ssize(evidence); ++c) {
    if (c != own && evidence[c] > evidence[best]) best = c;
  }
  return best;
}

void put_classes(WritableArrays& value, const LabelsView& labels) {
  value.put_texts("classes", labels.classes);
  value.put_scalar("positive", labels.positive);
}

MatrixView<double> add_evidence(WritableArrays& value, Index rows, const Arrays& source) {
  const auto classes = source.texts("classes");
  value.put_texts("classes", classes);
  if (source.has("positive")) value.put_scalar("positive", source.scalar<std::int32_t>("positive"));
  return value.add_matrix("values", rows, classes.size());
}

}  // namespace graphad
