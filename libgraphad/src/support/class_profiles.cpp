#include "support/class_profiles.hpp"

#include <cmath>
#include <numeric>

#include "support/classes.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad {

void learn_profiles(WritableArrays& model, const FeaturesView& features,
                    std::span<const std::int32_t> label, Index classes) {
  constexpr Index most_rows = 1001;  // Enough for a median, and a wide table is not copied whole.
  if (features.columns.empty()) return;
  const auto median = model.add_matrix("median", classes, features.values.columns);
  const auto raw_median = model.add_matrix("raw_median", classes, features.values.columns);
  const auto members = rows_by_class(label, classes);
  for (Index c = 0; c < classes; ++c) {
    const auto size = std::ssize(members[c]);
    std::vector<std::int32_t> sample(std::min(size, most_rows));
    for (Index i = 0; i < std::ssize(sample); ++i) {
      sample[i] = members[c][i * size / std::ssize(sample)];
    }
    std::ranges::copy(typical_values(take_rows(features.values, sample)), median.row(c).begin());
    std::ranges::copy(typical_values(take_rows(features.raw, sample)), raw_median.row(c).begin());
  }
  model.put_vector("deviation", Scaling::fit(features.values).deviation);
}

ClassProfiles::ClassProfiles(const Arrays& model, const FeaturesView& features, Index classes)
    : features_(features) {
  if (features.columns.empty()) return;
  median_ = model.matrix("median", classes, features.values.columns);
  raw_median_ = model.matrix("raw_median", classes, features.values.columns);
  deviation_ = model.vector("deviation", features.values.columns);
}

void ClassProfiles::explain(Index row, std::int32_t own, std::int32_t rival, double share,
                            const Contributions& why) const {
  // The terms of a linear discriminant with independent columns.
  std::vector<double> pull(deviation_.size());
  for (Index j = 0; j < std::ssize(pull); ++j) {
    const double from_own = (features_.values(row, j) - median_(own, j)) / deviation_[j];
    const double from_rival = (features_.values(row, j) - median_(rival, j)) / deviation_[j];
    const double lead = from_own * from_own - from_rival * from_rival;
    pull[j] = lead > 0 && std::isfinite(lead) ? lead : 0;
  }
  offer(row, pull, own, share, why);
}

void ClassProfiles::explain_distance(Index row, std::int32_t own, const Contributions& why) const {
  std::vector<double> squares(deviation_.size());
  for (Index j = 0; j < std::ssize(squares); ++j) {
    const double z = (features_.values(row, j) - median_(own, j)) / deviation_[j];
    squares[j] = std::isfinite(z * z) ? z * z : 0;
  }
  offer(row, squares, own, 1, why);
}

void ClassProfiles::offer(Index row, std::span<const double> parts, std::int32_t own, double share,
                          const Contributions& why) const {
  const double total = std::accumulate(parts.begin(), parts.end(), 0.0);
  for (std::int32_t j = 0; j < std::ssize(parts); ++j) {
    if (parts[j] == 0) continue;
    why.offer(row, {.cause = j,
                    .share = share * parts[j] / total,
                    .value = features_.raw(row, j),
                    .typical = raw_median_(own, j)});
  }
}

}  // namespace graphad
