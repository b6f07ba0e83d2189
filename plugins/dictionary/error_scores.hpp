#pragma once

#include "plugins/dictionary/signals.hpp"

namespace graphad::dictionary {

/// Adds to `scores` each row's mean residual norm over the dictionaries, with its contributions.
///
/// A residual r is orthogonal to the fit, so |r| is the sum over columns of r_j y_j / |r|. These
/// terms are the contributions. Unlike r_j^2, they never blame a column in which the row is
/// average.
void write_error_scores(const Signals& signals, std::span<const ConstMatrix> dictionaries,
                        Index sparsity, const FeaturesView& features,
                        std::span<const double> typical, WritableArrays& scores,
                        const Workers& workers);

}  // namespace graphad::dictionary
