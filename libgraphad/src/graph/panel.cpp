#include "graph/panel.hpp"

#include <bit>

#include "linalg/lanes.hpp"

namespace graphad {
namespace {

using Floats = float __attribute__((vector_size(32), aligned(4), may_alias));
using LaneBits = std::int32_t __attribute__((vector_size(32)));

// Six queries by two vectors of rows take twelve of the sixteen vector registers.
constexpr Index tile_queries = 6;
constexpr Index strip_rows = 16;
constexpr float padding_length = 3e38F;

/// Squared lengths are multiplied by this, which outweighs all rounding in single precision.
double rounding_allowance(Index columns) { return 1 - 1.2e-7 * double(columns + 8); }

/// By value: std::clamp returns a reference, which keeps a loop from being vectorised.
[[gnu::always_inline]] inline float limited(float value, float size) {
  const float below = value < size ? value : size;
  return below > -size ? below : -size;
}

[[gnu::always_inline]] inline void enter_neighbour(Neighbours& best, Index query, std::int32_t row,
                                                   double distance2) {
  double* const distances = &best.distance2[query * best.k];
  std::int32_t* const rows = &best.index[query * best.k];
  const auto precedes = [&](Index place) {
    return distance2 < distances[place] || (distance2 == distances[place] && row < rows[place]);
  };
  Index place = best.k - 1;
  if (!precedes(place)) return;
  for (; place > 0 && precedes(place - 1); --place) {
    distances[place] = distances[place - 1];
    rows[place] = rows[place - 1];
  }
  distances[place] = distance2;
  rows[place] = row;
}

}  // namespace

/// A few queries in the panel's coordinates.
struct Panel::Tile {
  using Sums = Floats[tile_queries][2];

  const Panel& panel;
  ConstMatrix queries;
  std::span<const std::int32_t> chosen{};
  std::vector<float> points = std::vector<float>(tile_queries * queries.columns);  // Times -2.
  std::array<double, tile_queries> length2{};

  [[gnu::always_inline]] void place_queries() noexcept {
    const Index p = queries.columns;
    const double* const origin = panel.origin_.data();
    const double factor = -2 * panel.unit_;
    for (Index q = 0; q < std::ssize(chosen); ++q) {
      const double* const row = queries.row(chosen[q]).data();
      float* const point = points.data() + q * p;
      // So far out, the allowance on the query's length covers what the limit takes away.
      for (Index j = 0; j < p; ++j) point[j] = limited(float((row[j] - origin[j]) * factor), 1e20F);
      length2[q] = lanes::squared_distance(row, origin, p) * rounding_allowance(p);
    }
  }

  /// |x|^2 - 2 q.x for each query q and each row x of the strip that begins at `first`.
  [[gnu::always_inline]] void multiply(Index first, Sums& sums) const noexcept {
    const Index p = queries.columns;
    const auto* strip = reinterpret_cast<const Floats*>(panel.strips_.data() + first * (p + 1));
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

  /// The sum that a row must stay below to have a chance of entering a query's list.
  [[gnu::always_inline]] [[nodiscard]] float limit_of(Index q,
                                                      const Neighbours& best) const noexcept {
    const double room = best.distances2(chosen[q]).back() - length2[q];
    return limited(float(room * panel.unit_ * panel.unit_), 1e37F) + 1e-30F;
  }

  GRAPHAD_VECTORISED void offer(Neighbours& best) noexcept {
    place_queries();
    std::array<float, tile_queries> limits{};
    limits.fill(-padding_length);
    for (Index q = 0; q < std::ssize(chosen); ++q) limits[q] = limit_of(q, best);

    for (Index first = 0; first < panel.size(); first += strip_rows) {
      Sums sums;
      multiply(first, sums);
      LaneBits passed{};
#pragma GCC unroll 12
      for (int v = 0; v < 2 * tile_queries; ++v) {
        passed |= (sums[v / 2][v % 2] <= limits[v / 2]) & (1 << v);
      }
      // Sixteen bits for each lane, so that two short loops find all that passed.
      const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(passed);
      for (int half = 0; half < 2; ++half) {
        for (auto bits = words[half] | words[half + 2] << 16; bits != 0; bits &= bits - 1) {
          const int bit = std::countr_zero(bits);
          const int q = bit % 16 / 2;
          const int lane = 2 * half + bit / 32 + 4 * (bit / 16 % 2);
          const std::int32_t row = panel.members_[first + 8 * (bit % 2) + lane];
          enter_neighbour(
              best, chosen[q], row,
              lanes::squared_distance(queries.row(chosen[q]).data(),
                                      panel.reference_.row(row).data(), queries.columns));
          limits[q] = limit_of(q, best);
        }
      }
    }
  }

  GRAPHAD_VECTORISED void bound(MatrixView<double> bounds) noexcept {
    place_queries();
    const double area = 1 / (panel.unit_ * panel.unit_);
    for (Index first = 0; first < panel.size(); first += strip_rows) {
      Sums sums;
      multiply(first, sums);
      const auto flat = std::bit_cast<std::array<float, tile_queries * strip_rows>>(sums);
      for (Index q = 0; q < tile_queries; ++q) {
        double* const bound = &bounds(q, first);
        const double own = length2[q] - 1e-30 * area;
        for (Index r = 0; r < strip_rows; ++r) bound[r] = own + area * flat[q * strip_rows + r];
      }
    }
  }
};

Neighbours empty_neighbours(Index rows, Index k) {
  return {rows, k, std::vector(rows * k, INT32_MAX), std::vector(rows * k, HUGE_VAL)};
}

Panel::Panel(ConstMatrix reference, std::vector<std::int32_t> members,
             std::span<const double> origin)
    : reference_(reference), members_(std::move(members)), origin_(origin.begin(), origin.end()) {
  const Index p = reference.columns;
  std::vector<double> lengths2;
  double largest = 1e-200;
  for (const std::int32_t row : members_) {
    lengths2.push_back(squared_distance(reference.row(row), origin));
    largest = std::max(largest, lengths2.back());
  }
  unit_ = std::ldexp(1.0, -std::ilogb(largest) / 2);

  const Index padded = block_count(size(), strip_rows) * strip_rows;
  strips_.resize(padded * (p + 1));
  for (Index i = 0; i < padded; ++i) {
    float* const lane = &strips_[(i - i % strip_rows) * (p + 1) + i % strip_rows];
    lane[0] =
        i < size() ? float(lengths2[i] * unit_ * unit_ * rounding_allowance(p)) : padding_length;
    for (Index j = 0; j < p && i < size(); ++j) {
      lane[(j + 1) * strip_rows] = float((reference(members_[i], j) - origin[j]) * unit_);
    }
  }
}

void Panel::offer(ConstMatrix queries, std::span<const std::int32_t> chosen,
                  Neighbours& best) const {
  Tile tile{*this, queries};
  for (Index first = 0; first < std::ssize(chosen); first += tile_queries) {
    tile.chosen = chosen.subspan(first, std::min(tile_queries, std::ssize(chosen) - first));
    tile.offer(best);
  }
}

void Panel::bound(ConstMatrix queries, std::span<const std::int32_t> chosen,
                  const TakeBounds& take) const {
  Tile tile{*this, queries};
  Matrix bounds(tile_queries, size() + strip_rows);
  for (Index first = 0; first < std::ssize(chosen); first += tile_queries) {
    tile.chosen = chosen.subspan(first, std::min(tile_queries, std::ssize(chosen) - first));
    tile.bound(bounds.view());
    for (Index q = 0; q < std::ssize(tile.chosen); ++q) {
      take(tile.chosen[q], bounds.row(q).first(size()));
    }
  }
}

GRAPHAD_VECTORISED double squared_distance(std::span<const double> a,
                                           std::span<const double> b) noexcept {
  return lanes::squared_distance(a.data(), b.data(), std::ssize(a));
}

}  // namespace graphad
