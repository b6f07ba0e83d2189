// Signals made from known dictionaries, for the tests and the benchmarks.
#pragma once

#include <cmath>
#include <numeric>

#include "support/matrix.hpp"
#include "support/random.hpp"

namespace graphad::planted {

inline double inner(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

inline void to_unit_rows(Matrix& matrix) {
  for (Index i = 0; i < matrix.rows; ++i) {
    const double length = std::sqrt(inner(matrix.row(i), matrix.row(i)));
    for (double& value : matrix.row(i)) value /= length;
  }
}

inline Matrix gaussian_atoms(Index count, Index dimension, Random& random) {
  Matrix atoms(count, dimension);
  for (double& value : atoms.values) value = random.normal();
  to_unit_rows(atoms);
  return atoms;
}

inline Matrix gaussian_codes(Index signals, Index atoms, Index sparsity, Random& random) {
  Matrix codes(signals, atoms);
  for (Index k = 0; k < signals; ++k) {
    for (const auto atom : random.sample(atoms, sparsity)) codes(k, atom) = random.normal();
  }
  return codes;
}

inline Matrix combine(ConstMatrix codes, ConstMatrix atoms) {
  Matrix signals(codes.rows, atoms.columns);
  for (Index k = 0; k < codes.rows; ++k) {
    for (Index j = 0; j < atoms.rows; ++j) {
      if (codes(k, j) == 0) continue;
      for (Index i = 0; i < atoms.columns; ++i) signals(k, i) += codes(k, j) * atoms(j, i);
    }
  }
  return signals;
}

/// Returns the standard deviation of the noise.
inline double add_noise(Matrix& signals, double decibels, Random& random) {
  const double power = inner(signals.values, signals.values) / double(signals.values.size());
  const double sigma = std::sqrt(power) * std::pow(10, -decibels / 20);
  for (double& value : signals.values) value += sigma * random.normal();
  return sigma;
}

inline Matrix noisy_signals(ConstMatrix atoms, Index count, Index sparsity, Random& random) {
  auto signals = combine(gaussian_codes(count, atoms.rows, sparsity, random), atoms);
  add_noise(signals, 20, random);
  return signals;
}

/// The share of true atoms that some learnt atom matches to a cosine of 0.99.
inline double recovered(ConstMatrix truth, ConstMatrix learnt) {
  double found = 0;
  for (Index t = 0; t < truth.rows; ++t) {
    bool matched = false;
    for (Index j = 0; j < learnt.rows; ++j) {
      matched = matched || std::abs(inner(truth.row(t), learnt.row(j))) > 0.99;
    }
    found += matched ? 1 : 0;
  }
  return found / double(truth.rows);
}

struct Contaminated {
  Matrix signals;
  std::vector<std::uint8_t> anomalous;
};

/// 1900 unit signals in 32 dimensions from 24 atoms, then 100 from `odd_atoms` other atoms.
inline Contaminated contaminated(Index odd_atoms, Random& random) {
  const auto from_new_atoms = [&](Index atoms, Index count) {
    const auto codes = gaussian_codes(count, atoms, 3, random);
    return combine(codes, gaussian_atoms(atoms, 32, random));
  };
  Contaminated set{from_new_atoms(24, 1900), std::vector<std::uint8_t>(1900)};
  const auto odd = from_new_atoms(odd_atoms, 100);
  set.signals.values.insert(set.signals.values.end(), odd.values.begin(), odd.values.end());
  set.signals.rows += odd.rows;
  set.anomalous.resize(set.signals.rows, 1);
  to_unit_rows(set.signals);
  add_noise(set.signals, 20, random);
  to_unit_rows(set.signals);
  return set;
}

}  // namespace graphad::planted
