// Reasons for a classifier that has none of its own: how a row compares with each class.
#pragma once

#include <graphad/views.hpp>

#include "support/matrix.hpp"

namespace graphad {

/// Stores what is typical of each class, for `ClassProfiles`.
void learn_profiles(WritableArrays& model, const FeaturesView& features,
                    std::span<const std::int32_t> label, Index classes);

/// Finds the columns in which a row is nearer to the median of another class than of its own.
class ClassProfiles {
 public:
  /// Throws Error unless the model has these columns and this many classes.
  ClassProfiles(const Arrays& model, const FeaturesView& features, Index classes);

  /// Offers those columns, with shares that add up to `share`. Column j is cause j.
  void explain(Index row, std::int32_t own, std::int32_t rival, double share,
               const Contributions& why) const;
  /// Offers the columns in which a row is farthest from the median of its own class.
  void explain_distance(Index row, std::int32_t own, const Contributions& why) const;

 private:
  void offer(Index row, std::span<const double> parts, std::int32_t own, double share,
             const Contributions& why) const;

  FeaturesView features_;
  ConstMatrix median_;
  ConstMatrix raw_median_;
  std::span<const double> deviation_;
};

}  // namespace graphad
