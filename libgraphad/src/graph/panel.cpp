#include "graph/panel.hpp"

#include <bit>
#include <utility>

#include "linalg/lanes.hpp"
#include "support/huge_pages.hpp"

namespace graphad {
namespace {

using Floats = float __attribute__((vector_size(32), aligned(4), may_alias));
using LaneWords = std::uint64_t __attribute__((vector_size(32)));
using LaneBits = std::int32_t __attribute__((vector_size(32)));

// Six queries by two vectors of rows take twelve of the sixteen vector registers.
constexpr Index tile_queries = 6;
constexpr Index strip_rows = 16;
constexpr float padding_length = 3e38F;

/// As a share of the two squared lengths, this outweighs all rounding in single precision.
double allowance(Index columns) { return 1.2e-7 * double(columns + 8); }

/// By value: std::clamp returns a reference, which keeps a loop from being vectorised.
[[gnu::always_inline]] inline float limited(float value, float size) {
  const float below = value < size ? value : size;
  return below > -size ? below : -size;
}

[[gnu::always_inline]] inline void prefetch_row(ConstMatrix matrix, Index row) noexcept {
  for (Index j = 0; j < std::min<Index>(matrix.columns, 128); j += 8) {
    __builtin_prefetch(&matrix(row, j));
  }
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
  std::array<float, tile_queries> lengths{};  // The same in the panel's units.
  std::array<float, tile_queries> limits{};
  std::vector<float> member_limits{};
  std::array<std::array<float, strip_rows>, tile_queries> spilt{};
  double area = 1 / (panel.unit_ * panel.unit_);
  double slack = Panel::slack(queries.columns);

  [[gnu::always_inline]] void place_queries() noexcept {
    const Index p = queries.columns;
    const double* const origin = panel.origin_.data();
    const double factor = -2 * panel.unit_;
    for (Index q = 0; q < std::ssize(chosen); ++q) {
      const double* const row = queries.row(chosen[q]).data();
      float* const point = points.data() + q * p;
      // So far out, the allowance on the query's length covers what the limit takes away.
      for (Index j = 0; j < p; ++j) point[j] = limited(float((row[j] - origin[j]) * factor), 1e20F);
      length2[q] = lanes::squared_distance(row, origin, p) * (1 - allowance(p));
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

  /// Indexing the sums themselves would keep them out of the registers.
  [[gnu::always_inline]] void spill(const Sums& sums) noexcept {
#pragma GCC unroll 12
    for (int v = 0; v < 2 * tile_queries; ++v) {
      *reinterpret_cast<Floats*>(&spilt[v / 2][8 * (v % 2)]) = sums[v / 2][v % 2];
    }
  }

  /// What a row must stay below to have a chance of entering a list, less `taken`.
  [[gnu::always_inline]] [[nodiscard]] float limit_of(Index list, double taken,
                                                      const Neighbours& best) const noexcept {
    const double room = best.distances2(list).back() * slack - taken;
    return limited(float(room * panel.unit_ * panel.unit_), 1e37F) + 1e-30F;
  }

  [[gnu::always_inline]] [[nodiscard]] double measure(Index query, Index row) const noexcept {
    return lanes::squared_distance(queries.row(query).data(), panel.reference_.row(row).data(),
                                   queries.columns);
  }

  /// The squared distance that a sum stands for, to within the slack.
  [[gnu::always_inline]] [[nodiscard]] double estimate(Index q, Index row,
                                                       float sum) const noexcept {
    const double distance2 = length2[q] + area * sum;
    // The row's own squared length is at most twice the sum of the other two.
    const double doubt =
        2 * allowance(queries.columns) * (3 * length2[q] + 2 * distance2) + 1e-30 * area;
    const bool close = doubt < (slack - 1) * distance2 && length2[q] < 1e30 * area;
    return close ? distance2 : measure(chosen[q], row);
  }

  /// Fetching a row to measure it is slow, so that waits until the order of two rows is in doubt.
  [[gnu::always_inline]] void enter(Index query, std::int32_t row, double distance2,
                                    Neighbours& best) const noexcept {
    double* const distances = &best.distance2[query * best.k];
    std::int32_t* const rows = &best.index[query * best.k];
    Index place = best.k;
    for (bool measured = false; place > 0; --place) {
      double& other = distances[place - 1];
      if (distance2 > other * slack) break;
      if (distance2 * slack >= other) {
        if (slack > 1) {
          if (!std::exchange(measured, true)) distance2 = measure(query, row);
          other = measure(query, rows[place - 1]);
        }
        if (distance2 > other || (distance2 == other && row > rows[place - 1])) break;
      }
      if (place == best.k) continue;
      distances[place] = other;
      rows[place] = rows[place - 1];
    }
    if (place == best.k) return;
    distances[place] = distance2;
    rows[place] = row;
  }

  /// Sixteen bits for each lane of a vector, of which bit 2 q + v is set if query q and that lane
  /// of the strip's vector v pass a limit.
  template <bool BothWays>
  [[gnu::always_inline]] [[nodiscard]] std::array<std::uint64_t, 2> filter(Index first) noexcept {
    Sums sums;
    multiply(first, sums);
    LaneBits passed{};
#pragma GCC unroll 12
    for (int v = 0; v < 2 * tile_queries; ++v) {
      LaneBits passes = sums[v / 2][v % 2] <= limits[v / 2];
      if constexpr (BothWays) {
        const auto* theirs = reinterpret_cast<const Floats*>(&member_limits[first]);
        passes |= sums[v / 2][v % 2] + lengths[v / 2] <= theirs[v % 2];
      }
      passed |= passes & (1 << v);
    }
    const auto words = __builtin_bit_cast(LaneWords, passed);
    const std::array halves{words[0] | words[2] << 16, words[1] | words[3] << 16};
    if ((halves[0] | halves[1]) != 0) spill(sums);
    return halves;
  }

  template <bool BothWays>
  GRAPHAD_VECTORISED void offer(Neighbours& best) noexcept {
    place_queries();
    limits.fill(-padding_length);
    lengths.fill(padding_length);
    for (Index q = 0; q < std::ssize(chosen); ++q) {
      limits[q] = limit_of(chosen[q], length2[q], best);
      lengths[q] = limited(float(length2[q] / area), 1e30F);
    }
    for (Index first = 0; first < panel.size(); first += strip_rows) {
      const auto halves = filter<BothWays>(first);
      for (int half = 0; half < 2; ++half) {
        for (auto bits = halves[half]; bits != 0; bits &= bits - 1) {
          const int bit = std::countr_zero(bits);
          const int q = bit % 16 / 2;
          const int r = 8 * (bit % 2) + 2 * half + bit / 32 + 4 * (bit / 16 % 2);
          const std::int32_t row = panel.members_[first + r];
          const float sum = spilt[q][r];
          if (sum <= limits[q]) {
            enter(chosen[q], row, estimate(q, row, sum), best);
            limits[q] = limit_of(chosen[q], length2[q], best);
          }
          if (BothWays && sum + lengths[q] <= member_limits[first + r]) {
            enter(row, chosen[q], estimate(q, row, sum), best);
            member_limits[first + r] = limit_of(row, 0, best);
          }
        }
      }
    }
  }

  /// Takes the next queries from the front of `rest`, and starts to fetch those after them.
  bool take_from(std::span<const std::int32_t>& rest) {
    chosen = rest.first(std::min(tile_queries, std::ssize(rest)));
    rest = rest.subspan(chosen.size());
    for (const std::int32_t next : rest.first(std::min(tile_queries, std::ssize(rest)))) {
      prefetch_row(queries, next);
    }
    return !chosen.empty();
  }

  GRAPHAD_VECTORISED void bound(MatrixView<double> bounds) noexcept {
    place_queries();
    for (Index first = 0; first < panel.size(); first += strip_rows) {
      Sums sums;
      multiply(first, sums);
      spill(sums);
      for (Index q = 0; q < tile_queries; ++q) {
        double* const bound = &bounds(q, first);
        const double own = length2[q] - 1e-30 * area;
        for (Index r = 0; r < strip_rows; ++r) bound[r] = own + area * spilt[q][r];
      }
    }
  }
};

Neighbours empty_neighbours(Index rows, Index k) {
  return {rows, k, huge_vector(rows * k, INT32_MAX), huge_vector(rows * k, HUGE_VAL)};
}

// In many columns distances differ by little and rounding is larger, so most orders would be in
// doubt. Each row that passes is then measured at once.
double Panel::slack(Index columns) { return columns > 160 ? 1 : 1 + 24 * allowance(columns); }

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
    lane[0] = i < size() ? float(lengths2[i] * unit_ * unit_ * (1 - allowance(p))) : padding_length;
    for (Index j = 0; j < p && i < size(); ++j) {
      lane[(j + 1) * strip_rows] = float((reference(members_[i], j) - origin[j]) * unit_);
    }
  }
}

void Panel::offer(ConstMatrix queries, std::span<const std::int32_t> chosen,
                  Neighbours& best) const {
  Tile tile{*this, queries};
  while (tile.take_from(chosen)) tile.offer<false>(best);
}

void Panel::exchange(const Panel& other, Neighbours& best) const {
  Tile tile{*this, reference_};
  for (const std::int32_t row : members_) tile.member_limits.push_back(tile.limit_of(row, 0, best));
  tile.member_limits.resize(size() + strip_rows, -padding_length);
  std::span<const std::int32_t> rest = other.members_;
  while (tile.take_from(rest)) tile.offer<true>(best);
}

void Panel::settle(ConstMatrix queries, std::span<const std::int32_t> chosen,
                   Neighbours& best) const {
  if (slack(queries.columns) == 1) return;
  for (const std::int32_t query : chosen) {
    for (const std::int32_t row : best.of(query)) prefetch_row(reference_, row);
    for (Index place = query * best.k; place < (query + 1) * best.k; ++place) {
      best.distance2[place] =
          squared_distance(queries.row(query), reference_.row(best.index[place]));
    }
  }
}

void Panel::bound(ConstMatrix queries, std::span<const std::int32_t> chosen,
                  const TakeBounds& take) const {
  Tile tile{*this, queries};
  Matrix bounds(tile_queries, size() + strip_rows);
  while (tile.take_from(chosen)) {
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
