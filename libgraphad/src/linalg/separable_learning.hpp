// Learning a separable dictionary, and its two sizes.
#pragma once

#include "linalg/separable.hpp"
#include "support/random.hpp"

namespace graphad {

struct SeparableOptions {
  Index rows = 0;     ///< m1, of a signal.
  Index columns = 0;  ///< m2.
  Index left_atoms = 0;
  Index right_atoms = 0;
  Index sparsity = 0;  ///< Non-zeros in the whole of a code.
  Index iterations = 0;
};

/// Gaussian atoms of unit length.
[[nodiscard]] Matrix random_unit_atoms(Index count, Index dimension, Random& random);

/// One sweep of pairwise AK-SVD (Irofti and Dumitrescu 2019): improves each left atom and then each
/// right atom, with the coefficients that use it. The error never rises; `codes.error` is left as
/// it was. Unused atoms are drawn anew. Atoms must have unit length, and signals moderate size.
/// O(sparsity m1 m2 + sparsity^2 (m1 + m2)) a signal.
void update_pairs(SeparableDictionary& dictionary, ConstMatrix signals, SparseCodes& codes,
                  Random& random, const Workers& workers = {});

/// Alternates 2D-OMP and `update_pairs` from Gaussian atoms, and returns unit atoms. Any number of
/// finite signals will do, zero signals too. Throws Error if they are not rows x columns.
[[nodiscard]] SeparableDictionary learn_separable(ConstMatrix signals,
                                                  const SeparableOptions& options,
                                                  std::uint64_t seed, const Workers& workers = {});

struct AtomCounts {
  Index left = 0;
  Index right = 0;
};

/// The extended renormalised maximum likelihood criterion of a dictionary (Băltoiu and Dumitrescu
/// 2019); lower is better. Infinite if there are more parameters than numbers in the signals, or
/// fewer pairs than the sparsity.
[[nodiscard]] double ernml_2d(const SeparableDictionary& dictionary, ConstMatrix signals,
                              Index sparsity, const Workers& workers = {});

/// Sorts both dictionaries by falling power, and returns the numbers of leading atoms with the
/// least ERNML among the `candidates` largest of each, none below 4. If none is finite, the
/// smallest.
[[nodiscard]] AtomCounts best_atom_counts(SeparableDictionary& dictionary, ConstMatrix signals,
                                          Index sparsity, Index candidates,
                                          const Workers& workers = {});

/// Learns the sizes along with the atoms (ITC-ADL-2D). The sizes in `options` are where it starts,
/// and should be small, such as 6: a dictionary grows by about one atom in 5 iterations, so
/// 150 iterations reach some 35 atoms.
[[nodiscard]] SeparableDictionary adapt_separable(ConstMatrix signals,
                                                  const SeparableOptions& options,
                                                  std::uint64_t seed, const Workers& workers = {});

}  // namespace graphad
