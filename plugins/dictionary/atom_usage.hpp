// How much the rows of a table use each atom of a dictionary that was learnt from them.
#pragma once

#include "plugins/dictionary/signals.hpp"

namespace graphad::dictionary {

struct AtomUsage {
  Matrix atoms;
  std::vector<double> usefulness;  ///< How many rows use each atom.
  std::vector<double> power;       ///< The sum of each atom's squared coefficients.

  /// Learns as the step's `sample` and `iterations` say, then counts over all rows.
  [[nodiscard]] static AtomUsage learn(const Call& call, const Signals& signals, Index atoms,
                                       Index sparsity);

  void save(WritableArrays& model, const std::string& suffix = "") const;
  [[nodiscard]] static AtomUsage load(const Arrays& model, Index dimension,
                                      const std::string& suffix = "");
};

}  // namespace graphad::dictionary
