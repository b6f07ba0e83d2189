#pragma once

#include "plugins/dictionary/signals.hpp"

namespace graphad::dictionary {

/// Fills the step's output `scores` with each row's mean residual norm over the dictionaries.
///
/// A residual r is orthogonal to the fit, so |r| is the sum over columns of r_j y_j / |r|. These
/// terms are the contributions. Unlike r_j^2, they never blame a column where the row is average.
void write_error_scores(const Call& call, const Signals& signals,
                        std::span<const ConstMatrix> dictionaries, Index sparsity);

}  // namespace graphad::dictionary
