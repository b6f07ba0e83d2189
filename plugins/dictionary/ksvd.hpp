// Dictionary learning: unit atoms D and codes X with few entries that make |Y - X D| small.
// Signals and atoms are rows.
#pragma once

#include "linalg/omp.hpp"
#include "support/random.hpp"

namespace graphad::dictionary {

enum class AtomUpdate : std::uint8_t {
  approximate,  ///< AK-SVD (Rubinstein, Zibulevsky and Elad 2008): one power step for each atom.
  exact,        ///< K-SVD (Aharon, Elad and Bruckstein 2006): power steps until the atom settles.
};

struct LearningOptions {
  Index sparsity = 0;
  Index iterations = 0;
  AtomUpdate update = AtomUpdate::approximate;
  /// Above 0, each iteration sees a fresh sample of at most so many signals.
  Index batch = 0;
  /// Spend repeated and rarely used atoms on the signals that are fitted worst. This escapes local
  /// minima, but learns outliers too, so detectors leave it off.
  bool replace_atoms = false;
  /// Over so many of the iterations, the sparsity rises from 3. While atoms are still poor, all but
  /// the first few in a code are chosen by chance, and refitting to those only blurs them.
  Index warm_up = 0;
};

/// `count` distinct non-zero signals at unit length, and random atoms where there are too few.
[[nodiscard]] Matrix initial_atoms(ConstMatrix signals, Index count, Random& random);

/// Refits each atom in turn, with its coefficients, to the signals that use it; an unused atom is
/// drawn anew. `residuals` is Y - X D before and after, and its norm never rises.
void update_atoms(Matrix& atoms, SparseCodes& codes, Matrix& residuals, AtomUpdate update,
                  Random& random, const Workers& workers);

/// Alternates Batch-OMP and `update_atoms`, from the given unit atoms. The squares of the signals
/// must be finite. Extra memory is that of one batch.
[[nodiscard]] Matrix refine_atoms(ConstMatrix signals, Matrix atoms, const LearningOptions& options,
                                  Random& random, const Workers& workers);

/// `refine_atoms` from `initial_atoms`.
[[nodiscard]] Matrix learn_atoms(ConstMatrix signals, Index count, const LearningOptions& options,
                                 Random& random, const Workers& workers);

void append_atoms(Matrix& atoms, const Matrix& more);

/// The sum of each atom's squared coefficients.
[[nodiscard]] std::vector<double> atom_power(const SparseCodes& codes, Index atoms);

/// Once its atoms are chosen, a code x is linear in its signal y. This gives the weights w for
/// which w . y is the sum of per_coefficient_k x_k, so that a score on the code has a part in each
/// column.
[[nodiscard]] std::vector<double> weights_by_column(ConstMatrix atoms,
                                                    std::span<const std::int32_t> chosen,
                                                    std::span<const double> per_coefficient);

/// Y - X D
[[nodiscard]] Matrix residuals_of(ConstMatrix signals, ConstMatrix atoms, const SparseCodes& codes);

}  // namespace graphad::dictionary
