// A score's parts by column, as contributions.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::dictionary {

class ColumnReasons {
 public:
  /// For the step's `features`. Their typical values are its model's, and are saved there first
  /// if it is learning.
  [[nodiscard]] static ColumnReasons of(const Call& call, WritableArrays& output);
  /// Adds empty contributions to `output`.
  ColumnReasons(const FeaturesView& features, std::span<const double> typical,
                WritableArrays& output);

  /// For a score that is the inner product of `weights` and the row's signal: records the largest
  /// positive terms, except in columns that hold their typical value. Overwrites `weights`.
  /// Different rows may be explained concurrently.
  void explain(Index row, std::span<const double> signal, std::span<double> weights) const;

 private:
  MatrixView<const double> raw_;
  std::span<const double> typical_;
  Contributions why_;
};

}  // namespace graphad::dictionary
