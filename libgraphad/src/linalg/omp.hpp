// Orthogonal matching pursuit. Signals and atoms are rows.
#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// A few atoms and their coefficients for each signal, in the order in which they were chosen.
struct SparseCodes {
  Index width = 0;                  ///< Places per signal.
  std::vector<std::int32_t> count;  ///< How many of each signal's places are in use.
  std::vector<std::int32_t> atom;   ///< Signals x width.
  std::vector<double> coefficient;  ///< Signals x width.
  std::vector<double> error;        ///< The norm of each residual, to about 1e-8 of the signal's.

  SparseCodes() = default;
  SparseCodes(Index signals, Index places)
      : width(places),
        count(signals),
        atom(signals * places),
        coefficient(signals * places),
        error(signals) {}

  [[nodiscard]] Index size() const { return Index(count.size()); }
  [[nodiscard]] std::span<const std::int32_t> atoms_of(Index signal) const {
    return {atom.data() + signal * width, std::size_t(count[signal])};
  }
  [[nodiscard]] std::span<const double> coefficients_of(Index signal) const {
    return {coefficient.data() + signal * width, std::size_t(count[signal])};
  }
};

/// Batch-OMP (Rubinstein, Zibulevsky and Elad 2008): takes the atom that best matches the residual,
/// refits all chosen atoms by least squares, and repeats.
///
/// Atoms are compared at unit length, and coefficients are for the atoms as given. Ties go to the
/// lowest index. A code ends early at an exact fit, at an error within `tolerance`, or at an atom
/// that depends on those chosen; so a zero signal has an empty code, and a sparsity above the
/// dimension is harmless. A signal's code does not depend on the other signals, to the last bit.
/// For n atoms of dimension m: O(n^2 m) once, then O(n (m + sparsity^2)) a signal.
class Omp {
 public:
  Omp(ConstMatrix atoms, Index sparsity, double tolerance = 0);

  [[nodiscard]] SparseCodes encode(ConstMatrix signals, const Workers& workers = {}) const;

 private:
  Index dimension_;
  Index padded_;  ///< The number of atoms, rounded up to whole vector registers.
  Index width_;
  double tolerance_;
  std::vector<double> length_;
  std::vector<double> panels_;  ///< Unit atoms, eight at a time, transposed.
  std::vector<double> gram_;
};

/// The same for one signal of moderate size and atoms of unit or zero length, with no Gram matrix:
/// for a dictionary that changes between signals. O(n m sparsity).
[[nodiscard]] SparseCodes omp_once(ConstMatrix unit_atoms, std::span<const double> signal,
                                   Index sparsity);

/// Subtracts from `target` the combination of atoms in one signal's code.
void subtract_code(ConstMatrix atoms, const SparseCodes& codes, Index signal,
                   std::span<double> target) noexcept;

}  // namespace graphad
