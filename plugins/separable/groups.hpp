// What is told apart from what, given the labels at hand.
#pragma once

#include <graphad/plugin.hpp>

#include "plugins/separable/collection.hpp"

namespace graphad::separable {

/// Each row's label. Where only bad rows are labelled, all others count as good: most of them are.
[[nodiscard]] std::vector<std::int32_t> presuming_good(const LabelsView& labels);

/// A group is what gets dictionaries of its own: a class, or one kind of planted pattern.
struct Groups {
  /// The groups are the subgraphs as they are, with a ring, and with a clique.
  bool planted = false;
  std::vector<std::int32_t> of_row;    ///< -1 for a row that is not learnt from.
  std::vector<std::int32_t> class_of;  ///< For each group.
};

/// The classes that can be learnt while any one label is held out. If those are not two, and one
/// class means bad, planted patterns stand in for it. Warns of classes that are left out, and
/// throws Error if nothing can be learnt.
[[nodiscard]] Groups choose_groups(const Call& call, const Collection& collection,
                                   const LabelsView& labels);

}  // namespace graphad::separable
