// Experiments on signals from known separable dictionaries, for the tests and the benchmarks.
#pragma once

#include "linalg/separable_learning.hpp"
#include "linalg/separable_sbl.hpp"
#include "tests/dictionary/planted.hpp"

namespace graphad::planted {

/// Every pair as an atom of its own: what the separable methods must agree with.
inline Matrix kronecker(const SeparableDictionary& dictionary) {
  const auto& [left, right] = dictionary;
  Matrix atoms(left.rows * right.rows, left.columns * right.columns);
  for (Index pair = 0; pair < atoms.rows; ++pair) {
    for (Index cell = 0; cell < atoms.columns; ++cell) {
      atoms(pair, cell) = left(pair / right.rows, cell / right.columns) *
                          right(pair % right.rows, cell % right.columns);
    }
  }
  return atoms;
}

struct PairProblem {
  PairProblem(const SeparableOptions& shape, Index count, double decibels, std::uint64_t seed)
      : random(seed),
        truth{gaussian_atoms(shape.left_atoms, shape.rows, random),
              gaussian_atoms(shape.right_atoms, shape.columns, random)},
        codes(gaussian_codes(count, shape.left_atoms * shape.right_atoms, shape.sparsity, random)),
        signals(combine(codes, kronecker(truth))),
        sigma(add_noise(signals, decibels, random)) {}

  /// The root mean square error of all signals over a dictionary.
  [[nodiscard]] double error(const SeparableDictionary& dictionary, Index sparsity) const {
    const auto errors = omp_2d(dictionary, signals, sparsity).error;
    return std::sqrt(inner(errors, errors) / double(signals.values.size()));
  }
  /// How far a code of the first signal is from the true one, relative to its length.
  [[nodiscard]] double code_error(const SblCode& code) const {
    return distance(code.coefficients, codes.row(0)) / std::sqrt(inner(codes.row(0), codes.row(0)));
  }

  Random random;
  SeparableDictionary truth;
  Matrix codes;
  Matrix signals;
  double sigma;
};

/// The share of 12 + 12 atoms that is learnt from 1000 noisy signals of 8 x 8.
inline double pair_recovery(std::uint64_t seed) {
  const SeparableOptions shape{8, 8, 12, 12, 3, 50};
  const PairProblem problem(shape, 1000, 20, seed);
  const auto learnt = learn_separable(problem.signals, shape, ~seed);
  return (recovered(problem.truth.left, learnt.left) +
          recovered(problem.truth.right, learnt.right)) /
         2;
}

/// One signal of side x side, from five pairs out of twice as many atoms on each side.
inline PairProblem five_pairs(Index side, double decibels, std::uint64_t seed) {
  return {{side, side, 2 * side, 2 * side, 5}, 1, decibels, seed};
}

/// 600 signals from 10 and 14 atoms.
inline PairProblem unknown_sizes(std::uint64_t seed) {
  return {{12, 12, 10, 14, 3}, 600, 20, seed};
}

/// The sizes chosen when the true dictionaries are given with 2 and 1 needless atoms in front.
inline AtomCounts counts_among_extras(PairProblem problem) {
  const auto with_extras = [&](const Matrix& atoms, Index extras) {
    auto all = gaussian_atoms(atoms.rows + extras, atoms.columns, problem.random);
    std::ranges::copy(atoms.values, all.row(extras).begin());
    return all;
  };
  SeparableDictionary larger{with_extras(problem.truth.left, 2),
                             with_extras(problem.truth.right, 1)};
  return best_atom_counts(larger, problem.signals, 3, 5);
}

inline SeparableDictionary adapted(const PairProblem& problem, std::uint64_t seed) {
  return adapt_separable(problem.signals, {12, 12, 6, 6, 3, 150}, ~seed);
}

}  // namespace graphad::planted
