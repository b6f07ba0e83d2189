#pragma once

#include "support/digest.hpp"
#include "support/parallel.hpp"
#include "support/scaling.hpp"

namespace graphad::features {

/// For heavy-tailed figures that are never negative: z-scores of log(1 + x / unit), where a
/// column's unit is its median positive value. So the currency does not matter.
/// With `learning`, first fits the units and the z-scores and puts them in the model.
void scale_logarithms(ConstMatrix raw, MatrixView<double> scaled, WritableArrays& model,
                      bool learning, const Workers& workers);

/// Fits the same to a table that lies in buckets, from each column's positive values.
void learn_logarithms(std::span<const Digest> positive, Index rows, WritableArrays& model);

}  // namespace graphad::features
