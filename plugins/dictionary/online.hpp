// TODDLeR (Irofti and Baltoiu 2019): keeps an LC-KSVD classifier up to date, one signal at a time.
#pragma once

#include "plugins/dictionary/label_consistent.hpp"

namespace graphad::dictionary {

/// The dictionary update of RLS-DLA (Skretting and Engan 2010), in O(atoms^2) a signal.
///
/// G sums the outer products of past codes, and forgets towards the identity, so that it stays
/// invertible while atoms go unused. The identity is fed in a few diagonal entries at a time, in
/// turn: those are rank-one changes, which the inverse can follow with no factorisation.
struct RecursiveLeastSquares {
  Matrix inverse;  ///< Of G; exactly symmetric.
  Index turn = 0;  ///< The diagonal entry that is topped up next.

  [[nodiscard]] static RecursiveLeastSquares load(const Arrays& model, Index atoms);
  void save(WritableArrays& model) const;

  /// Moves the atoms to the least-squares fit of all signals so far, older ones counting less by
  /// the factor `forgetting` for each signal. `code` holds the one code of `signal`.
  void update(Matrix& atoms, std::span<const double> signal, const SparseCodes& code,
              double forgetting);
};

/// The heads H that minimise |target - x H|^2 + inertia |H - old H|^2, for the one code x.
void temper_heads(Matrix& heads, std::vector<double> target, const SparseCodes& code,
                  double inertia);

struct ToddlerOptions {
  double forgetting = 0;  ///< phi
  double inertia = 0;     ///< lambda
};

/// Learns from one signal, whose code over the dictionary as it stands is `code`.
void toddle(LabelledDictionary& dictionary, RecursiveLeastSquares& history,
            std::span<const double> signal, const SparseCodes& code, std::int32_t label,
            const ToddlerOptions& options);

}  // namespace graphad::dictionary
