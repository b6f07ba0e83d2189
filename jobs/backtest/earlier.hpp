#pragma once

#include "jobs/input/load.hpp"

namespace graphad {

/// The input as it stood at some time.
struct EarlierInput {
  Dataset dataset;
  /// The position of each in the whole input.
  std::vector<std::int32_t> accounts, payments;
};

/// Keeps the payments and links before `time`, and the accounts of those payments, numbered as they
/// turn up. So nothing in it depends on later payments. Labels keep their rows' values.
[[nodiscard]] EarlierInput input_before(const Dataset& whole, double time);

/// Makes the labels unknown that arrive at or after `time`. With none left, there is no such value.
void drop_labels_from(Dataset& dataset, double time);

}  // namespace graphad
