// Separable dictionaries: a signal is a matrix Y = D1 X D2' with few non-zeros in X.
//
// A signal of m1 x m2 is one row of a table, itself in row-major order. The Kronecker product of
// the two dictionaries is never formed.
#pragma once

#include "linalg/omp.hpp"

namespace graphad {

/// Atoms are rows. In a code, the pair of left atom i and right atom j is `i * right.rows + j`; it
/// stands for the matrix with the entries left(i, p) * right(j, q).
struct SeparableDictionary {
  Matrix left;   ///< n1 x m1.
  Matrix right;  ///< n2 x m2.
};

/// 2D-OMP (Fang et al. 2012): the codes that Omp would find over all pairs, with the same rules for
/// lengths, ties and ending early. A code does not depend on the other signals, to the last bit.
/// O(n1 m2 (m1 + n2) + n1 n2 sparsity^2) a signal. Throws Error if the signals are not m1 x m2.
[[nodiscard]] SparseCodes omp_2d(const SeparableDictionary& dictionary, ConstMatrix signals,
                                 Index sparsity, const Workers& workers = {}, double tolerance = 0);

/// Subtracts from `target` the combination of pairs in one signal's code.
void subtract_code(const SeparableDictionary& dictionary, const SparseCodes& codes, Index signal,
                   std::span<double> target);

/// Throws Error unless each row of `signals` holds an m1 x m2 matrix.
void require_signal_shape(const SeparableDictionary& dictionary, ConstMatrix signals);

}  // namespace graphad
