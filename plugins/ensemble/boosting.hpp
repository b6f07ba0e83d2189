// Gradient boosting. XGBoost grows the trees, and is not needed to use them.
#pragma once

#include "linalg/examples.hpp"
#include "plugins/ensemble/trees.hpp"
#include "support/parallel.hpp"

namespace graphad::ensemble {

struct BoostingOptions {
  Index trees;
  Index depth;
  double rate;
  std::uint64_t seed;
};

/// Trees whose sum is the log-odds of being inside the class. Each sees 70% of the rows, and each
/// split 30% of the columns. Values are rounded to single precision. Uses one thread.
[[nodiscard]] Trees fit_boosted_trees(const Examples& examples, const BoostingOptions& options,
                                      const Workers& workers = {});

/// Such as "1.7.4". Another version grows other trees.
[[nodiscard]] std::string xgboost_version();

}  // namespace graphad::ensemble
