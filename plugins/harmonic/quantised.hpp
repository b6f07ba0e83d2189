// A graph on centres that each stand for many rows (Valko et al. 2010).
#pragma once

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad::harmonic {

constexpr double centre_kernel_width = 0.5;

struct Centres {
  Matrix points;
  std::vector<double> size;  ///< v: how many rows each stands for.
  Matrix labels;             ///< N: how many of those have each label.

  [[nodiscard]] Index count() const { return points.rows; }
  [[nodiscard]] double labelled(Index centre) const;
};

/// (L + diag(shift)) F = right.
struct QuantisedSystem {
  Csr graph;
  std::vector<double> shift;
  Matrix right;
};

/// The soft harmonic system in which each centre counts as v rows: weights w_ab v_a v_b with mean
/// degree 1 for each row, the shift gamma v + c sum(N), and the right side c N.
[[nodiscard]] QuantisedSystem quantised_system(Csr similarity, const Centres& centres,
                                               double label_weight, double gamma);

/// For a few hundred centres, several times faster than a general sparse solver.
[[nodiscard]] Matrix solve_small(const QuantisedSystem& system);

}  // namespace graphad::harmonic
