#include "plugins/ensemble/lessons.hpp"

#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

constexpr Index most_per_class = 50000;
constexpr double presumed_weight = 0.1;

void add_sample(Lessons& lessons, const std::vector<std::int32_t>& rows, Index count,
                std::int32_t label, double weight, Random random) {
  auto picked = random.sample(std::ssize(rows), count);
  std::ranges::sort(picked);
  for (const auto place : picked) {
    lessons.row.push_back(rows[place]);
    lessons.label.push_back(label);
    lessons.weight.push_back(weight);
  }
}

}  // namespace

Lessons lessons_of(const LabelsView& labels, Index good_rows, std::uint64_t seed) {
  std::vector<std::vector<std::int32_t>> members(labels.classes.size());
  std::vector<std::int32_t> unlabelled;
  for (std::int32_t row = 0; row < std::ssize(labels.label); ++row) {
    const auto label = labels.label[row];
    (label == LabelsView::unknown ? unlabelled : members[label]).push_back(row);
  }
  Lessons lessons;
  for (std::int32_t label = 0; label < std::ssize(members); ++label) {
    const double weight = std::max(1.0, double(members[label].size()) / most_per_class);
    add_sample(lessons, members[label], most_per_class, label, weight, Random(seed, label));
  }
  lessons.labelled = lessons.size();
  if (members.size() != 2 || labels.positive == LabelsView::unknown) return lessons;

  const auto bad = std::ssize(members[labels.positive]);
  const auto good = std::ssize(members[1 - labels.positive]);
  const auto unknown = std::ssize(unlabelled);
  const bool selective =
      unknown > 9 * (bad + good) || (bad > good && unknown > 3 * (bad + good)) || good == 0;
  if (selective && good < good_rows) {
    add_sample(lessons, unlabelled, good_rows - good, 1 - labels.positive, presumed_weight,
               Random(seed));
  }
  return lessons;
}

}  // namespace graphad::ensemble
