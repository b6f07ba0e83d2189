// Sparse Bayesian learning over a separable dictionary (Băltoiu and Dumitrescu 2021).
#pragma once

#include "linalg/sbl.hpp"
#include "linalg/separable.hpp"

namespace graphad {

/// Both are n1 x n2.
struct PairPosterior {
  Matrix mean;
  Matrix variance;
};

/// The posterior of X in Y = D1 X D2' + noise, when all of row i of X has the prior variance
/// `row_variance[i]`. Exact, from the eigenvectors of one m1 x m1 and one m2 x m2 matrix.
[[nodiscard]] PairPosterior row_posterior(const SeparableDictionary& dictionary, ConstMatrix signal,
                                          std::span<const double> row_variance,
                                          double noise_variance);

/// Stage 1 of SBL-2D: the pairs that a signal may need, in rising order. EM with one variance for
/// each row of X alternates with EM with one for each column, and an atom whose variance falls to
/// the noise's leaves both. If more than `most` pairs remain, the strongest are kept.
[[nodiscard]] std::vector<std::int32_t> screen_pairs(const SeparableDictionary& dictionary,
                                                     std::span<const double> signal, Index most,
                                                     const Workers& workers = {});

/// Runs `sbl` on the pairs that pass `screen_pairs`, so a code has at most `most` non-zeros, and
/// only so many pairs are ever multiplied out. The result has an entry for each of the n1 n2 pairs.
/// Atoms must have unit length; a zero signal gets a zero code. `workers` is only polled.
/// Throws Error if the signal is not m1 x m2.
[[nodiscard]] SblCode sbl_2d(const SeparableDictionary& dictionary, std::span<const double> signal,
                             const Workers& workers = {}, Index most = 512);

}  // namespace graphad
