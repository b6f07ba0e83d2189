// Sparse Bayesian learning: a sparse code with no sparsity to choose. Atoms are rows.
#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad {

struct SblOptions {
  /// How many atoms the signal had to choose from, which sets the bar that noise cannot pass.
  /// 0: as many as are given. A caller that has already screened the atoms gives the first count.
  Index candidates = 0;
  Index iterations = 500;
  bool prune = true;
};

struct SblCode {
  std::vector<double> coefficients;  ///< The posterior mean for each atom; 0 where it was pruned.
  std::vector<double> variances;     ///< Each atom's prior variance; 0 where it was pruned.
  double noise = 0;                  ///< The estimated standard deviation of the noise.
  Index iterations = 0;
  bool converged = true;
};

/// Gives each coefficient a Gaussian prior of its own variance, and maximises the likelihood of the
/// signal over those variances and the noise's by EM (Tipping 2001; Wipf and Rao 2004). An atom
/// whose variance falls to the level of the noise is pruned. Atoms must have unit length; a zero
/// signal gets a zero code. With k atoms left in m dimensions, an iteration costs k m min(k, m).
/// `workers` is only polled.
[[nodiscard]] SblCode sbl(ConstMatrix atoms, std::span<const double> signal,
                          const SblOptions& options = {}, const Workers& workers = {});

}  // namespace graphad
