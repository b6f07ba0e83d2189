// Spreads labels over a graph: the harmonic solution (Zhu et al. 2003) and its regularised and soft
// forms (Valko 2011).
#pragma once

#include <limits>

#include "linalg/solver.hpp"

namespace graphad {

struct HarmonicOptions {
  static constexpr double clamped = std::numeric_limits<double>::infinity();

  double label_weight;  ///< c > 0: how firmly a node holds on to its label; or `clamped`.
  double gamma;         ///< >= 0: pulls weakly connected nodes towards "no opinion".
  SolverChoice solver{};
  Index folds{};  ///< Used where no factor is affordable. Below 2, nothing is held out.
  std::uint64_t seed{};
  /// Every row, labelled or not, gets a fold and is judged without that fold's labels. Rows with
  /// the same neighbours otherwise differ by just their own label, which a learner would read back.
  bool fold_every_row{};
};

struct HarmonicSolution {
  Matrix fitted;    ///< n x K, with every label in use.
  Matrix held_out;  ///< The same, but without the row's own label, or without those of its fold.
  SolveReport report;
  Index folds = 0;            ///< 0: each label was held out alone, exactly.
  Index undecided_nodes = 0;  ///< Those in components with no label; their rows are 0.
  Index undecided_components = 0;
};

/// The F that solves (L + gamma I + C) F = C Y. Y is one-hot, with a zero row where the label is
/// unknown; C is diagonal, c where it is known and 0 elsewhere. Trusted labels are clamped.
/// The graph is symmetric with positive weights; the usual c and gamma assume mean degree 1.
[[nodiscard]] HarmonicSolution harmonic_solution(const Csr& graph, const LabelsView& labels,
                                                 const HarmonicOptions& options,
                                                 const Workers& workers = {});

}  // namespace graphad
