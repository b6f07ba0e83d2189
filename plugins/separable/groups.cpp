#include "plugins/separable/groups.hpp"

#include <fmt/core.h>

#include "plugins/separable/training.hpp"

namespace graphad::separable {
namespace {

/// Against a background that is only presumed good, fewer teach less than planted patterns do.
constexpr Index fewest_known_bad = 2 * fold_count;

Index bad_rows(const LabelsView& labels) {
  return labels.positive < 0 ? 0 : std::ranges::count(labels.label, labels.positive);
}

bool only_bad_rows(const LabelsView& labels) {
  const Index bad = bad_rows(labels);
  const Index unknown = std::ranges::count(labels.label, LabelsView::unknown);
  return labels.classes.size() == 2 && bad > 0 && bad + unknown == std::ssize(labels.label);
}

Groups planted_groups(const Collection& collection, const LabelsView& labels) {
  std::vector<Index> good(labels.classes.size());
  Groups groups{.planted = true, .of_row = std::vector<std::int32_t>(collection.size(), -1)};
  for (Index row = 0; row < collection.size(); ++row) {
    const auto label = labels.label.empty() ? LabelsView::unknown : labels.label[row];
    if (label == labels.positive) continue;
    if (label != LabelsView::unknown) ++good[label];
    if (collection.nodes(row) >= fewest_nodes_to_plant) groups.of_row[row] = 0;
  }
  good[labels.positive] = -1;
  const auto usual = std::int32_t(std::ranges::max_element(good) - good.begin());
  groups.class_of = {usual, labels.positive, labels.positive};
  return groups;
}

}  // namespace

std::vector<std::int32_t> presuming_good(const LabelsView& labels) {
  std::vector<std::int32_t> label(labels.label.begin(), labels.label.end());
  if (only_bad_rows(labels)) std::ranges::replace(label, LabelsView::unknown, 1 - labels.positive);
  return label;
}

Groups choose_groups(const Call& call, const Collection& collection, const LabelsView& labels) {
  const Index bad = bad_rows(labels);
  const auto label = bad >= fewest_known_bad
                         ? presuming_good(labels)
                         : std::vector<std::int32_t>(labels.label.begin(), labels.label.end());
  std::vector<Index> count(labels.classes.size());
  for (const auto one : label) {
    if (one != LabelsView::unknown) ++count[one];
  }
  Groups groups;
  std::vector<std::int32_t> group_of_class(count.size(), -1);
  for (std::int32_t k = 0; k < std::ssize(count); ++k) {
    if (count[k] < 2) continue;
    group_of_class[k] = std::int32_t(groups.class_of.size());
    groups.class_of.push_back(k);
  }

  if (groups.class_of.size() < 2) {
    if (labels.positive < 0 || labels.classes.size() < 2) {
      throw Error("too_few_subgraphs",
                  "two classes need at least 2 labelled subgraphs each; label more of them");
    }
    if (std::ranges::max(count) > 0) {
      call.warn("too_few_subgraphs",
                fmt::format("planted rings and cliques stand in for the bad class: learning it "
                            "takes 2 bad and 2 good subgraphs, or {} bad ones alone",
                            fewest_known_bad));
    }
    return planted_groups(collection, labels);
  }
  if (const auto lone = std::ranges::count(count, 1); lone > 0) {
    call.warn("too_few_subgraphs",
              fmt::format("classes with one labelled subgraph get no evidence ({} of them)", lone));
  }
  for (const auto one : label) {
    groups.of_row.push_back(one == LabelsView::unknown ? -1 : group_of_class[one]);
  }
  return groups;
}

}  // namespace graphad::separable
