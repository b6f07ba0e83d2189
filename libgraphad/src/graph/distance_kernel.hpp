// The micro-kernel of the neighbour search: six queries against sixteen rows, in single precision.
// Everything here is inlined into functions marked GRAPHAD_VECTORISED.
#pragma once

#include <array>

#include "linalg/lanes.hpp"
#include "support/matrix.hpp"

namespace graphad::distance_kernel {

using Floats = float __attribute__((vector_size(32), aligned(4), may_alias));

// Six queries by two vectors of rows take twelve of the sixteen vector registers.
inline constexpr Index tile_queries = 6;
inline constexpr Index strip_rows = 16;
using Sums = Floats[tile_queries][2];

/// The squared length of a row or query that only fills up its strip or tile.
inline constexpr float padding_length = 3e38F;

/// As a share of the two squared lengths, this outweighs all rounding in single precision.
inline double rounding_allowance(Index columns) { return 1.2e-7 * double(columns + 8); }

/// By value: std::clamp returns a reference, which keeps a loop from being vectorised.
[[gnu::always_inline]] inline float clamp_size(float value, float size) {
  const float below = value < size ? value : size;
  return below > -size ? below : -size;
}

[[gnu::always_inline]] inline void prefetch_row(ConstMatrix matrix, Index row) noexcept {
  for (Index j = 0; j < std::min<Index>(matrix.columns, 128); j += 8) {
    __builtin_prefetch(&matrix(row, j));
  }
}

/// A few queries in the coordinates of packed rows: less their origin, and times their unit.
/// For a query q and a row x, |q - x|^2 is at least length2 + area * (|x|^2 - 2 q.x).
struct QueryTile {
  ConstMatrix queries;
  const double* origin;
  double unit;

  std::span<const std::int32_t> chosen{};
  std::vector<float> points = std::vector<float>(tile_queries * queries.columns);  ///< Times -2.
  std::array<double, tile_queries> length2{};  ///< In the data's units, less the allowance.
  std::array<std::array<float, strip_rows>, tile_queries> stored{};
  double area = 1 / (unit * unit);

  /// Takes the next queries from the front of `rest`, and starts to fetch those after them.
  bool take_from(std::span<const std::int32_t>& rest) {
    chosen = rest.first(std::min(tile_queries, std::ssize(rest)));
    rest = rest.subspan(chosen.size());
    for (const std::int32_t next : rest.first(std::min(tile_queries, std::ssize(rest)))) {
      prefetch_row(queries, next);
    }
    return !chosen.empty();
  }

  [[gnu::always_inline]] void pack() noexcept {
    const Index p = queries.columns;
    const double* const centre = origin;
    const double factor = -2 * unit;
    for (Index q = 0; q < std::ssize(chosen); ++q) {
      const double* const row = queries.row(chosen[q]).data();
      float* const point = points.data() + q * p;
      // So far out, the allowance on the query's length covers what the limit takes away.
      for (Index j = 0; j < p; ++j) {
        point[j] = clamp_size(float((row[j] - centre[j]) * factor), 1e20F);
      }
      length2[q] = lanes::squared_distance(row, centre, p) * (1 - rounding_allowance(p));
    }
  }

  /// |x|^2 - 2 q.x for each query q and each row x of a strip.
  [[gnu::always_inline]] void multiply(const float* packed, Sums& sums) const noexcept {
    const Index p = queries.columns;
    const auto* strip = reinterpret_cast<const Floats*>(packed);
    const float* const point = points.data();
#pragma GCC unroll 6
    for (auto& sum : sums) sum[0] = strip[0], sum[1] = strip[1];
    for (Index j = 0; j < p; ++j) {
      strip += 2;
#pragma GCC unroll 6
      for (Index q = 0; q < tile_queries; ++q) {
        sums[q][0] += point[q * p + j] * strip[0];
        sums[q][1] += point[q * p + j] * strip[1];
      }
    }
  }

  /// Copies the sums to `stored`. Indexing the sums themselves would keep them out of registers.
  [[gnu::always_inline]] void store(const Sums& sums) noexcept {
#pragma GCC unroll 12
    for (int v = 0; v < 2 * tile_queries; ++v) {
      *reinterpret_cast<Floats*>(&stored[v / 2][8 * (v % 2)]) = sums[v / 2][v % 2];
    }
  }
};

}  // namespace graphad::distance_kernel
