#include "support/random.hpp"

#include <cmath>
#include <numbers>
#include <unordered_map>

namespace graphad {

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::vector<std::int32_t> Random::sample(Index bound, Index count) {
  // Fisher-Yates, storing only the places that a swap has touched.
  std::unordered_map<Index, Index> moved;
  const auto at = [&](Index place) {
    const auto found = moved.find(place);
    return found == moved.end() ? place : found->second;
  };
  std::vector<std::int32_t> chosen(std::min(bound, count));
  for (Index i = 0; i < std::ssize(chosen); ++i) {
    const Index place = i + below(bound - i);
    chosen[i] = std::int32_t(at(place));
    moved[place] = at(i);
  }
  return chosen;
}

std::vector<std::int32_t> stratified_folds(std::span<const std::int32_t> labels, Index folds,
                                           std::uint64_t seed) {
  std::vector<Index> labelled;
  for (Index row = 0; row < std::ssize(labels); ++row) {
    if (labels[row] >= 0) labelled.push_back(row);
  }
  Random(seed).shuffle(labelled);
  std::ranges::stable_sort(labelled, {}, [&](Index row) { return labels[row]; });
  std::vector<std::int32_t> fold(labels.size(), -1);
  for (Index i = 0; i < std::ssize(labelled); ++i) fold[labelled[i]] = std::int32_t(i % folds);
  return fold;
}

}  // namespace graphad
