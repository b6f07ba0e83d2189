// LC-KSVD (Jiang, Lin and Davis 2011): a dictionary and a linear classifier of its codes, learnt
// together. Each class has a block of atoms, and one more block is shared.
#pragma once

#include "linalg/omp.hpp"
#include "support/random.hpp"

namespace graphad::dictionary {

/// For K classes. A code x should reproduce its signal (x D), its class as a unit vector (x W),
/// and the blocks that its class may use (x A). The paper's A has a column for each atom. Those of
/// one block stay equal throughout, so one stands for them all, at their joint weight.
struct LabelledDictionary {
  Matrix atoms;             ///< D, with unit rows.
  Matrix heads;             ///< Atoms x (2 K + 1): W, then A.
  double class_weight = 0;  ///< The square root of alpha.
  double block_weight = 0;  ///< The square root of beta times the atoms in a block.
  Index sparsity = 0;

  [[nodiscard]] Index classes() const { return heads.columns / 2; }
  [[nodiscard]] Index stacked_dimension() const { return atoms.columns + heads.columns; }
  /// What the heads should give for a class.
  [[nodiscard]] std::vector<double> target(std::int32_t label) const;

  /// Writes a signal or an atom followed by its weighted target or head.
  void stack(std::span<const double> signal, std::span<const double> head,
             std::span<double> stacked) const;
  /// The stacked atoms, at unit length.
  [[nodiscard]] Matrix pack() const;
  /// The inverse of `pack`, for stacked atoms of any length.
  void unpack(ConstMatrix stacked);

  /// Writes x W, for one of `codes`.
  void class_scores(const SparseCodes& codes, Index signal, std::span<double> scores) const;
  /// The weights by which a signal's columns raise the score of `label` above the mean score of the
  /// classes, once these atoms are chosen.
  [[nodiscard]] std::vector<double> column_weights(std::span<const std::int32_t> chosen,
                                                   Index label) const;
  /// The code of a signal stacked with its class's target, as coefficients of the plain atoms.
  [[nodiscard]] SparseCodes labelled_code(std::span<const double> signal, std::int32_t label) const;
};

struct LcKsvdOptions {
  Index classes = 0;
  Index block = 0;  ///< Atoms for each class.
  Index sparsity = 0;
  Index block_iterations = 0;  ///< For each block by itself, at the start.
  Index iterations = 0;
  double alpha = 0;  ///< The weight of the classification error.
  double beta = 0;   ///< The weight of label consistency.
};

/// Signals should have unit length, and every one a label. A class with fewer signals than its
/// block has atoms starts with random ones.
[[nodiscard]] LabelledDictionary lc_ksvd(ConstMatrix signals, std::span<const std::int32_t> labels,
                                         const LcKsvdOptions& options, Random& random,
                                         const Workers& workers);

/// Each signal followed by the weighted target of its label.
[[nodiscard]] Matrix stack_signals(const LabelledDictionary& dictionary, ConstMatrix signals,
                                   std::span<const std::int32_t> labels);

/// (X' X + ridge I)^-1, for a ridge above 0.
[[nodiscard]] Matrix inverse_code_gram(const SparseCodes& codes, Index atoms, double ridge);
/// The same from X' X.
[[nodiscard]] Matrix ridge_inverse(Matrix products, double ridge);

}  // namespace graphad::dictionary
