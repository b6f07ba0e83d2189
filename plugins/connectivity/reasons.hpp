// What label_doubt says about a row beside its score.
#pragma once

#include <array>
#include <graphad/views.hpp>

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad::connectivity {

/// The labelled neighbours of one row, measured against its own label.
struct Dissent {
  static constexpr Index shown = 3;

  Index labelled = 0;
  Index disagreeing = 0;
  std::array<std::int32_t, shown> nearest{-1, -1, -1};  ///< Those that disagree, heaviest first.

  [[nodiscard]] static Dissent of(const Csr& graph, std::span<const std::int32_t> label, Index row);
};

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

 private:
  FeaturesView features_;
  ConstMatrix median_;
  ConstMatrix raw_median_;
  std::span<const double> deviation_;
};

}  // namespace graphad::connectivity
