#include "linalg/omp.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "linalg/lanes.hpp"

namespace graphad {
namespace {

constexpr Index omp_panel = 8;   // Atoms that `correlate` keeps in registers,
constexpr Index omp_group = 6;   // against so many signals.
constexpr Index omp_tile = 24;   // Signals that stay in the first-level cache meanwhile.
constexpr Index omp_sweep = 16;  // Atoms in each turn of the search for the best.

Index padded_atoms(Index atoms) { return block_count(atoms, omp_sweep) * omp_sweep; }

/// The inner products of up to a tile of signals with every atom; `products` has room for a whole
/// tile. Not BLAS, whose rounding may depend on a row's place in the batch.
GRAPHAD_VECTORISED void correlate_tile(const double* signals, Index count, Index dimension,
                                       const double* panels, Index padded,
                                       double* products) noexcept {
  using lanes::Doubles;
  for (Index atom = 0; atom < padded; atom += omp_panel) {
    const auto* panel = reinterpret_cast<const Doubles*>(panels + atom * dimension);
    for (Index first = 0; first < count; first += omp_group) {
      const double* signal[omp_group];
      for (Index k = 0; k < omp_group; ++k) {
        signal[k] = signals + std::min(first + k, count - 1) * dimension;
      }
      Doubles low[omp_group]{};
      Doubles high[omp_group]{};
      for (Index i = 0; i < dimension; ++i) {
        const Doubles left = panel[2 * i];
        const Doubles right = panel[2 * i + 1];
        for (Index k = 0; k < omp_group; ++k) {
          low[k] += signal[k][i] * left;
          high[k] += signal[k][i] * right;
        }
      }
      for (Index k = 0; k < omp_group; ++k) {
        auto* out = reinterpret_cast<Doubles*>(products + (first + k) * padded + atom);
        out[0] = low[k];
        out[1] = high[k];
      }
    }
  }
}

/// Scratch space for one signal at a time. The Gram matrix of the chosen atoms is held as L D L'.
struct Pursuit {
  Pursuit(Index places, Index atoms)
      : width(places),
        padded(atoms),
        gram_row(places),
        lower(places * places),
        inverse_pivot(places),
        forward(places),
        solved(places) {}

  Index width;
  Index padded;
  std::vector<const double*> gram_row;
  std::vector<double> lower;
  std::vector<double> inverse_pivot;
  std::vector<double> forward;  // D^-1 L^-1 times the signal's products with the chosen atoms.
  std::vector<double> solved;

  /// The atom with the largest |products - G x|. Each magnitude carries its atom in its last bits,
  /// so that a plain maximum finds both, and differences at the level of rounding count as ties.
  [[gnu::always_inline]] Index best_atom(const double* products, const double* x,
                                         Index chosen) const noexcept {
    using lanes::Doubles;
    using lanes::Integers;
    const auto index_bits = Index(std::bit_ceil(std::uint64_t(padded))) - 1;
    const Index magnitude_bits = std::numeric_limits<Index>::max() & ~index_bits;
    Integers tag = index_bits - Integers{0, 1, 2, 3};
    Doubles best[4]{};
    for (Index atom = 0; atom < padded; atom += omp_sweep) {
      Doubles left[4];
      for (int v = 0; v < 4; ++v) left[v] = reinterpret_cast<const Doubles*>(products + atom)[v];
      for (Index k = 0; k < chosen; ++k) {
        const auto* gram = reinterpret_cast<const Doubles*>(gram_row[k] + atom);
        for (int v = 0; v < 4; ++v) left[v] -= x[k] * gram[v];
      }
      for (int v = 0; v < 4; ++v, tag -= 4) {
        const auto tagged = Doubles((Integers(left[v]) & magnitude_bits) | tag);
        best[v] = best[v] > tagged ? best[v] : tagged;
      }
    }
    best[0] = best[0] > best[1] ? best[0] : best[1];
    best[2] = best[2] > best[3] ? best[2] : best[3];
    best[0] = best[0] > best[2] ? best[0] : best[2];
    const double top = std::max(std::max(best[0][0], best[0][1]), std::max(best[0][2], best[0][3]));
    return std::min(padded - 1, index_bits - (std::bit_cast<Index>(top) & index_bits));
  }

  /// Writes one signal's code. `gram_of(atom, place)` gives an atom's products with all atoms.
  template <class GramOf>
  [[gnu::always_inline]] void run(const double* products, double energy, double tolerance,
                                  const GramOf& gram_of, SparseCodes& codes,
                                  Index signal) noexcept {
    std::int32_t* atoms = codes.atom.data() + signal * width;
    double* x = codes.coefficient.data() + signal * width;
    const double enough = std::max(tolerance * tolerance, 1e-12 * energy);
    double error = energy;
    Index k = 0;
    for (; k < width && error > enough; ++k) {
      const Index atom = best_atom(products, x, k);
      double* row = lower.data() + k * width;
      double pivot = 1;
      double match = products[atom];
      for (Index i = 0; i < k; ++i) {
        double sum = gram_row[i][atom];
        for (Index j = 0; j < i; ++j) sum -= lower[i * width + j] * solved[j];
        solved[i] = sum;
        row[i] = sum * inverse_pivot[i];
        pivot -= sum * row[i];
        match -= sum * forward[i];
      }
      const bool useful =
          pivot >= 1e-10 && match * match > 1e-20 * energy;  // Not if either is NaN.
      if (!useful) break;

      atoms[k] = std::int32_t(atom);
      if (k + 1 < width) gram_row[k] = gram_of(atom, k);
      inverse_pivot[k] = 1 / pivot;
      forward[k] = match * inverse_pivot[k];
      error -= match * forward[k];
      for (Index i = k; i >= 0; --i) {
        double sum = forward[i];
        for (Index j = k; j > i; --j) sum -= lower[j * width + i] * x[j];
        x[i] = sum;
      }
    }
    codes.count[signal] = std::int32_t(k);
    codes.error[signal] = error > 1e-14 * energy ? std::sqrt(error) : 0;
  }
};

/// False, with nothing written, if the signal is too large or too small to be squared.
GRAPHAD_VECTORISED bool pursue_with_gram(Pursuit& pursuit, std::span<const double> signal,
                                         const double* products, const double* gram,
                                         double tolerance, SparseCodes& codes, Index row) noexcept {
  const double energy = lanes::dot(signal.data(), signal.data(), Index(signal.size()));
  if (const bool moderate = energy > 1e-200 && energy < 1e200; !moderate) return false;
  const Index padded = pursuit.padded;
  const auto gram_of = [=](Index atom, Index /*place*/) { return gram + atom * padded; };
  pursuit.run(products, energy, tolerance, gram_of, codes, row);
  return true;
}

GRAPHAD_VECTORISED void products_with_atoms(ConstMatrix atoms, const double* signal,
                                            double* products) noexcept {
  for (Index j = 0; j < atoms.rows; ++j) {
    products[j] = lanes::dot(&atoms(j, 0), signal, atoms.columns);
  }
}

/// `scratch` has a row for the signal's products, and one for each chosen atom's.
GRAPHAD_VECTORISED void pursue_without_gram(Pursuit& pursuit, ConstMatrix atoms,
                                            const double* signal, double* scratch,
                                            SparseCodes& codes) noexcept {
  products_with_atoms(atoms, signal, scratch);
  const auto gram_of = [&](Index atom, Index place) {
    double* products = scratch + (place + 1) * pursuit.padded;
    products_with_atoms(atoms, &atoms(atom, 0), products);
    return products;
  };
  pursuit.run(scratch, lanes::dot(signal, signal, atoms.columns), 0, gram_of, codes, 0);
}

}  // namespace

Omp::Omp(ConstMatrix atoms, Index sparsity, double tolerance)
    : dimension_(atoms.columns),
      padded_(padded_atoms(atoms.rows)),
      width_(std::min({sparsity, atoms.rows, atoms.columns})),
      tolerance_(tolerance),
      length_(atoms.rows),
      panels_(padded_ * dimension_),
      gram_((atoms.rows + omp_tile) * padded_) {
  Matrix unit(atoms);
  for (Index j = 0; j < atoms.rows; ++j) {
    length_[j] = lanes::normalise(unit.row(j).data(), dimension_);
    double* column = panels_.data() + (j - j % omp_panel) * dimension_;
    for (Index i = 0; i < dimension_; ++i) column[i * omp_panel + j % omp_panel] = unit(j, i);
  }
  for (Index j = 0; j < atoms.rows; j += omp_tile) {
    correlate_tile(unit.row(j).data(), std::min(omp_tile, atoms.rows - j), dimension_,
                   panels_.data(), padded_, gram_.data() + j * padded_);
  }
}

SparseCodes Omp::encode(ConstMatrix signals, const Workers& workers) const {
  if (signals.columns != dimension_) {
    throw Error("dimension_mismatch", "the signals have " + std::to_string(signals.columns) +
                                          " columns, but the dictionary's atoms have " +
                                          std::to_string(dimension_));
  }
  SparseCodes codes(signals.rows, width_);
  workers.for_blocks(signals.rows, 20 * omp_tile, [&](Block block) {
    Pursuit pursuit(width_, padded_);
    std::vector<double> products(omp_tile * padded_);
    const auto correlate = [&](const double* first, Index count, double* out) {
      correlate_tile(first, count, dimension_, panels_.data(), padded_, out);
    };
    const auto pursue_at_unit_length = [&](Index row) {
      std::vector<double> unit(signals.row(row).begin(), signals.row(row).end());
      const double length = lanes::normalise(unit.data(), dimension_);
      if (length == 0) return;
      std::vector<double> own(omp_group * padded_);
      correlate(unit.data(), 1, own.data());
      pursue_with_gram(pursuit, unit, own.data(), gram_.data(), tolerance_ / length, codes, row);
      for (Index k = 0; k < width_; ++k) codes.coefficient[row * width_ + k] *= length;
      codes.error[row] *= length;
    };

    for (Index row = block.begin; row < block.end; ++row) {
      const Index place = (row - block.begin) % omp_tile;
      if (place == 0) {
        correlate(signals.row(row).data(), std::min(omp_tile, block.end - row), products.data());
      }
      if (!pursue_with_gram(pursuit, signals.row(row), products.data() + place * padded_,
                            gram_.data(), tolerance_, codes, row)) {
        pursue_at_unit_length(row);
      }
      for (Index k = row * width_; k < row * width_ + codes.count[row]; ++k) {
        codes.coefficient[k] /= length_[codes.atom[k]];
      }
    }
  });
  return codes;
}

SparseCodes omp_once(ConstMatrix unit_atoms, std::span<const double> signal, Index sparsity) {
  SparseCodes codes(1, std::min({sparsity, unit_atoms.rows, unit_atoms.columns}));
  Pursuit pursuit(codes.width, padded_atoms(unit_atoms.rows));
  std::vector<double> scratch((codes.width + 1) * pursuit.padded);
  pursue_without_gram(pursuit, unit_atoms, signal.data(), scratch.data(), codes);
  return codes;
}

GRAPHAD_VECTORISED void subtract_code(ConstMatrix atoms, const SparseCodes& codes, Index signal,
                                      std::span<double> target) noexcept {
  const Index first = signal * codes.width;
  for (Index k = first; k < first + codes.count[signal]; ++k) {
    lanes::add_scaled(target.data(), -codes.coefficient[k], &atoms(codes.atom[k], 0),
                      atoms.columns);
  }
}

}  // namespace graphad
