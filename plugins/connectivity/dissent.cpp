#include "plugins/connectivity/dissent.hpp"

namespace graphad::connectivity {

Dissent Dissent::of(const Csr& graph, std::span<const std::int32_t> label, Index row) {
  Dissent dissent;
  std::array<double, shown> heaviest{};
  for (Index entry = graph.start[row]; entry < graph.start[row + 1]; ++entry) {
    auto other = graph.neighbour[entry];
    if (label[other] == LabelsView::unknown) continue;
    ++dissent.labelled;
    if (label[other] == label[row]) continue;
    ++dissent.disagreeing;
    double weight = graph.weight[entry];
    for (Index place = 0; place < shown && other >= 0; ++place) {
      if (dissent.nearest[place] >= 0 && weight <= heaviest[place]) continue;
      std::swap(other, dissent.nearest[place]);
      std::swap(weight, heaviest[place]);
    }
  }
  return dissent;
}

}  // namespace graphad::connectivity
