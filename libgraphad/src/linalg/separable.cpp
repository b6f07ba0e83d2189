#include "linalg/separable.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>

#include "linalg/growing_cholesky.hpp"
#include "linalg/lanes.hpp"

namespace graphad {
namespace {

// Products are computed in tiles that fit the vector registers, so operands are padded with zeros.
constexpr Index pair_tile_rows = 4;
constexpr Index pair_tile_columns = 8;
using PairTile = lanes::Doubles[pair_tile_rows][2];

Index whole_tiles(Index size) { return block_count(size, pair_tile_columns) * pair_tile_columns; }

/// Adds the tile of a' b at (i, j), over the first `depth` rows of both.
[[gnu::always_inline]] inline void add_pair_tile(PairTile& tile, const Matrix& a, const Matrix& b,
                                                 Index depth, Index i, Index j) noexcept {
  const double* down = a.values.data() + i;
  const double* across = b.values.data() + j;
  for (Index k = 0; k < depth; ++k, down += a.columns, across += b.columns) {
    const auto* halves = reinterpret_cast<const lanes::Doubles*>(across);
    for (Index r = 0; r < pair_tile_rows; ++r) {
      tile[r][0] += down[r] * halves[0];
      tile[r][1] += down[r] * halves[1];
    }
  }
}

/// The first `rows` rows of a' b. Not BLAS, whose calls cost more than products this small.
GRAPHAD_VECTORISED void padded_product(const Matrix& a, const Matrix& b, Index rows,
                                       Matrix& product) noexcept {
  for (Index i = 0; i < rows; i += pair_tile_rows) {
    for (Index j = 0; j < b.columns; j += pair_tile_columns) {
      PairTile tile{};
      add_pair_tile(tile, a, b, b.rows, i, j);
      for (Index r = 0; r < pair_tile_rows; ++r) {
        auto* halves = reinterpret_cast<lanes::Doubles*>(&product(i + r, j));
        halves[0] = tile[r][0];
        halves[1] = tile[r][1];
      }
    }
  }
}

/// The position in `base` of the largest |base + a' b|. Each magnitude carries its position in its
/// last bits, so a plain maximum finds both, and differences at the level of rounding are ties.
GRAPHAD_VECTORISED Index largest_in_sum(const Matrix& base, const Matrix& a, const Matrix& b,
                                        Index depth, Index rows) noexcept {
  using lanes::Doubles;
  using lanes::Integers;
  const auto place_bits = Index(std::bit_ceil(base.values.size())) - 1;
  const Index magnitude_bits = std::numeric_limits<Index>::max() & ~place_bits;
  Doubles best[2]{};
  for (Index i = 0; i < rows; i += pair_tile_rows) {
    for (Index j = 0; j < base.columns; j += pair_tile_columns) {
      const Index corner = i * base.columns + j;
      PairTile tile;
      for (Index r = 0; r < pair_tile_rows; ++r) {
        const auto* from =
            reinterpret_cast<const Doubles*>(&base.values[corner + r * base.columns]);
        tile[r][0] = from[0];
        tile[r][1] = from[1];
      }
      add_pair_tile(tile, a, b, depth, i, j);
      Integers tag = place_bits - corner - Integers{0, 1, 2, 3};
      for (Index r = 0; r < pair_tile_rows; ++r, tag -= base.columns) {
        for (Index half = 0; half < 2; ++half) {
          const auto tagged =
              Doubles((Integers(tile[r][half]) & magnitude_bits) | (tag - 4 * half));
          best[half] = best[half] > tagged ? best[half] : tagged;
        }
      }
    }
  }
  double top = 0;
  for (int lane = 0; lane < 4; ++lane) top = std::max({top, best[0][lane], best[1][lane]});
  return place_bits - (std::bit_cast<Index>(top) & place_bits);
}

/// One of the two dictionaries, ready for pursuit.
struct PaddedAtoms {
  explicit PaddedAtoms(Matrix atoms)
      : count(atoms.rows),
        length(count),
        in_columns(atoms.columns, whole_tiles(count)),
        gram(whole_tiles(count), whole_tiles(count)) {
    for (Index i = 0; i < count; ++i) {
      length[i] = lanes::normalise(atoms.row(i).data(), atoms.columns);
      for (Index p = 0; p < atoms.columns; ++p) in_columns(p, i) = atoms(i, p);
    }
    padded_product(in_columns, in_columns, count, gram);
  }

  Index count;
  std::vector<double> length;
  Matrix in_columns;  // At unit length.
  Matrix gram;
};

/// Scratch space for one signal at a time.
class PairPursuit {
 public:
  PairPursuit(const PaddedAtoms& left, const PaddedAtoms& right, Index width)
      : left_(left),
        right_(right),
        unit_(left.in_columns.rows, whole_tiles(right.in_columns.rows)),
        halfway_(unit_.columns, left.gram.rows),
        products_(left.gram.rows, right.gram.rows),
        left_terms_(width, left.gram.rows),
        right_terms_(width, right.gram.rows),
        left_atom_(width),
        fit_(width) {}

  void encode(std::span<const double> signal, double tolerance, SparseCodes& codes, Index row) {
    const double length = correlate(signal);
    if (length == 0) return;
    std::int32_t* pairs = codes.atom.data() + row * codes.width;
    double* x = codes.coefficient.data() + row * codes.width;
    const double enough = std::max(1e-12, (tolerance / length) * (tolerance / length));
    double error = 1;
    Index k = 0;
    for (fit_.clear(); k < codes.width && error > enough; ++k) {
      const Index place = best_place(x, k);
      const Index i = place / products_.columns;
      const Index j = place % products_.columns;
      const auto overlap = [&](Index e) {
        return left_.gram(left_atom_[e], i) * right_terms_(e, j);
      };
      const double gain = fit_.add(overlap, products_(i, j));
      if (gain <= 1e-20) break;
      error -= gain;
      fit_.solve(x);
      pairs[k] = std::int32_t(i * right_.count + j);
      left_atom_[k] = i;
      std::ranges::copy(right_.gram.row(j), right_terms_.row(k).begin());
    }
    for (Index e = 0; e < k; ++e) {
      x[e] *= length / left_.length[left_atom_[e]] / right_.length[pairs[e] % right_.count];
    }
    codes.count[row] = std::int32_t(k);
    codes.error[row] = error > 1e-14 ? length * std::sqrt(error) : 0;
  }

 private:
  /// Sets the products D1' Y D2 for the signal at unit length, and returns its length.
  double correlate(std::span<const double> signal) {
    const Index columns = right_.in_columns.rows;
    for (Index p = 0; p < unit_.rows; ++p) {
      std::copy_n(signal.data() + p * columns, columns, unit_.row(p).begin());
    }
    const double length = lanes::normalise(unit_.values.data(), Index(unit_.values.size()));
    padded_product(unit_, left_.in_columns, columns, halfway_);
    padded_product(halfway_, right_.in_columns, left_.count, products_);
    return length;
  }

  /// The residual's products with all pairs are the signal's, less x G1[:,i] G2[j,:] for each pair.
  Index best_place(const double* x, Index chosen) {
    for (Index e = 0; e < chosen; ++e) {
      std::ranges::transform(left_.gram.row(left_atom_[e]), left_terms_.row(e).begin(),
                             [factor = -x[e]](double overlap) { return factor * overlap; });
    }
    return largest_in_sum(products_, left_terms_, right_terms_, chosen, left_.count);
  }

  const PaddedAtoms& left_;
  const PaddedAtoms& right_;
  Matrix unit_;
  Matrix halfway_;
  Matrix products_;
  Matrix left_terms_;
  Matrix right_terms_;
  std::vector<Index> left_atom_;
  GrowingCholesky fit_;
};

}  // namespace

void require_signal_shape(const SeparableDictionary& dictionary, ConstMatrix signals) {
  const auto& [left, right] = dictionary;
  if (signals.columns != left.columns * right.columns) {
    throw Error("dimension_mismatch",
                fmt::format("the signals have {} columns, but the dictionaries are for {} x {}",
                            signals.columns, left.columns, right.columns));
  }
  if (left.rows * right.rows > std::numeric_limits<std::int32_t>::max()) {
    throw Error("too_many_atoms",
                fmt::format("{} x {} pairs of atoms are more than 2^31 - 1; use fewer atoms",
                            left.rows, right.rows));
  }
}

SparseCodes omp_2d(const SeparableDictionary& dictionary, ConstMatrix signals, Index sparsity,
                   const Workers& workers, double tolerance) {
  require_signal_shape(dictionary, signals);
  const PaddedAtoms left(dictionary.left);
  const PaddedAtoms right(dictionary.right);
  SparseCodes codes(signals.rows, std::min({sparsity, left.count * right.count, signals.columns}));
  workers.for_blocks(signals.rows, 64, [&](Block block) {
    PairPursuit pursuit(left, right, codes.width);
    for (Index row = block.begin; row < block.end; ++row) {
      pursuit.encode(signals.row(row), tolerance, codes, row);
    }
  });
  return codes;
}

void subtract_code(const SeparableDictionary& dictionary, const SparseCodes& codes, Index signal,
                   std::span<double> target) {
  const auto& [left, right] = dictionary;
  for (Index e = 0; e < codes.count[signal]; ++e) {
    const Index pair = codes.atoms_of(signal)[e];
    for (Index p = 0; p < left.columns; ++p) {
      lanes::add_scaled(&target[p * right.columns],
                        -codes.coefficients_of(signal)[e] * left(pair / right.rows, p),
                        right.row(pair % right.rows).data(), right.columns);
    }
  }
}

}  // namespace graphad
