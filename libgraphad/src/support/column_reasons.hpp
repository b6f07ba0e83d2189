// Contributions for a score to which each column of a table adds a part.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad {

/// Adds empty contributions to an output, and fills them. Different rows may be explained
/// concurrently.
class ColumnReasons {
 public:
  /// The typical values are the model's, and are saved there first if the step is learning.
  /// Throws Error if the model has other columns.
  ColumnReasons(const Call& call, const FeaturesView& features, WritableArrays& output);
  ColumnReasons(const FeaturesView& features, std::span<const double> typical,
                WritableArrays& output);

  /// Shares go by the positive parts.
  void explain(Index row, std::span<const double> parts) const;
  /// For a score that is the inner product of `weights` and the row's signal: records the largest
  /// positive terms, except in columns that hold their typical value. Overwrites `weights`.
  void explain_product(Index row, std::span<const double> signal, std::span<double> weights) const;

 private:
  MatrixView<const double> raw_;
  std::span<const double> typical_;
  Contributions why_;
};

}  // namespace graphad
