// The score of a row z with the code x: sqrt(|z - D x|^2 + charge |D x|^2).
#pragma once

#include "plugins/dictionary/signals.hpp"

namespace graphad::dictionary {

struct ErrorScore {
  Index sparsity = 0;
  /// From 0 to 1. Above 0, an extreme row counts even if the atoms rebuild it.
  double charge = 0;

  /// The step's `form` decides the charge.
  [[nodiscard]] static ErrorScore of(const Call& call, Index sparsity);
  [[nodiscard]] static ErrorScore load(const Arrays& model);
  void save(WritableArrays& model) const;

  /// From a signal and the norm of its residual.
  [[nodiscard]] double operator()(std::span<const double> signal, double error) const;
  [[nodiscard]] std::vector<double> of_each(ConstMatrix signals, ConstMatrix atoms) const;
};

/// Fills the step's output `scores` with each row's mean score over the dictionaries.
///
/// A residual r is orthogonal to the fit, so |r| is the sum over columns of r_j z_j / |r|, and the
/// charge adds likewise. These terms are the contributions. Unlike r_j^2, they never blame a column
/// where the row is average.
void write_error_scores(const Call& call, const Signals& signals,
                        std::span<const ConstMatrix> dictionaries, const ErrorScore& score_of);

}  // namespace graphad::dictionary
