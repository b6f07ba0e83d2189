#include "plugins/ensemble/training_set.hpp"

#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

constexpr Index most_per_class = 50000;
constexpr double presumed_weight = 0.1;

void add_sample(TrainingSet& training, const std::vector<std::int32_t>& rows, Index count,
                std::int32_t label, double weight, Random random) {
  auto picked = random.sample(std::ssize(rows), count);
  std::ranges::sort(picked);
  for (const auto place : picked) {
    training.row.push_back(rows[place]);
    training.label.push_back(label);
    training.weight.push_back(weight);
  }
}

}  // namespace

TrainingSet training_set_of(const LabelsView& labels, Index good_rows, std::uint64_t seed) {
  std::vector<std::vector<std::int32_t>> members(labels.classes.size());
  std::vector<std::int32_t> unlabelled;
  for (std::int32_t row = 0; row < std::ssize(labels.label); ++row) {
    const auto label = labels.label[row];
    (label == LabelsView::unknown ? unlabelled : members[label]).push_back(row);
  }
  TrainingSet training;
  for (std::int32_t label = 0; label < std::ssize(members); ++label) {
    const double weight = std::max(1.0, double(members[label].size()) / most_per_class);
    add_sample(training, members[label], most_per_class, label, weight, Random(seed, label));
  }
  training.labelled = training.size();
  if (members.size() != 2 || labels.positive == LabelsView::unknown) return training;

  const auto bad = std::ssize(members[labels.positive]);
  const auto good = std::ssize(members[1 - labels.positive]);
  const auto unknown = std::ssize(unlabelled);
  const bool selective =
      unknown > 9 * (bad + good) || (bad > good && unknown > 3 * (bad + good)) || good == 0;
  if (selective && good < good_rows) {
    add_sample(training, unlabelled, good_rows - good, 1 - labels.positive, presumed_weight,
               Random(seed));
  }
  return training;
}

}  // namespace graphad::ensemble
