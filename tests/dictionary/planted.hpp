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

struct TwoClasses {
  Matrix signals;
  std::vector<std::int32_t> labels;
};

/// Unit signals in 20 dimensions, 30% of them of class 1. Each is a positive combination of 3 of
/// its class's 8 atoms. After the first `steady` signals the atoms turn evenly, by `turn` in all,
/// towards unrelated ones. With `signs`, the coefficients are N(0, 1), so both classes have mean 0.
inline TwoClasses two_classes(Index count, Index steady, double turn, Random& random,
                              bool signs = false) {
  const auto start = gaussian_atoms(16, 20, random);
  const auto end = gaussian_atoms(16, 20, random);
  TwoClasses set{Matrix(count, 20), {}};
  for (Index k = 0; k < count; ++k) {
    const double angle = k < steady ? 0 : turn * double(k - steady) / double(count - steady);
    set.labels.push_back(random.uniform() < 0.3 ? 1 : 0);
    for (const auto own : random.sample(8, 3)) {
      const Index atom = 8 * set.labels.back() + own;
      const double x = signs ? random.normal() : random.uniform(0.5, 1.5);
      for (Index i = 0; i < 20; ++i) {
        set.signals(k, i) +=
            x * (std::cos(angle) * start(atom, i) + std::sin(angle) * end(atom, i));
      }
    }
  }
  add_noise(set.signals, 20, random);
  to_unit_rows(set.signals);
  return set;
}

/// The mean of the two classes' recalls, where a support above a half means class 1.
inline double balanced_accuracy(std::span<const double> support,
                                std::span<const std::int32_t> labels) {
  const auto ones = double(std::ranges::count(labels, 1));
  double accuracy = 0;
  for (std::size_t k = 0; k < labels.size(); ++k) {
    if ((support[k] > 0.5) != (labels[k] == 1)) continue;
    accuracy += 0.5 / (labels[k] == 1 ? ones : double(labels.size()) - ones);
  }
  return accuracy;
}

inline ConstMatrix row_range(ConstMatrix matrix, Index first, Index count) {
  return {matrix.row(first).data(), count, matrix.columns};
}

}  // namespace graphad::planted
