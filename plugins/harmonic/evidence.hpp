// From a harmonic solution to a value of type `evidence`.
#pragma once

#include <graphad/plugin.hpp>

#include "support/matrix.hpp"

namespace graphad::harmonic {

/// The classes that a step learnt, and how many labelled rows each had.
struct Classes {
  TextView names;
  std::int32_t positive = LabelsView::unknown;
  std::span<const double> sizes;

  static void save(const LabelsView& labels, WritableArrays& model);
  /// Views the model. Throws Error if it is not sound.
  [[nodiscard]] static Classes load(const Arrays& model);
};

/// For numbers from a model. Throws Error, naming them as `what`, if one is out of range or NaN.
void require_range(std::span<const double> values, double low, double high, std::string_view what);

/// Throws Error unless the model has this matrix, with every entry in [0, 1].
[[nodiscard]] ConstMatrix load_fitted(const Arrays& model, Index rows, Index classes);

/// Fills each labelled row up to 1 with the other classes, so that their sum is the published
/// score, 1 - F[i, y_i].
void blame_other_classes(Matrix& fitted, std::span<const std::int32_t> labels);

/// Notes how often held-out evidence gives a row its own label, and warns if that is near chance.
void note_accuracy(const Call& call, ConstMatrix held_out, std::span<const std::int32_t> labels,
                   const Classes& classes);

/// Balances and centres the evidence, as far as the step's parameters ask.
void adjust_evidence(const Call& call, Matrix& evidence, const Classes& classes);

/// Applies the parameters "balanced" and "centred", and writes the output "evidence".
void finish_evidence(const Call& call, Matrix evidence, const Classes& classes);

}  // namespace graphad::harmonic
