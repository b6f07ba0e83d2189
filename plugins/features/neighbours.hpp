#pragma once

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad::features {

/// Writes the mean of these rows of the table, or zeros if there are none. Never overflows.
void mean_of_rows(ConstMatrix table, std::span<const std::int32_t> rows, std::span<double> mean);

}  // namespace graphad::features
