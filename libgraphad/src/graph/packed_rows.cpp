#include "graph/packed_rows.hpp"

#include <bit>

#include "graph/distance_kernel.hpp"
#include "graph/neighbour_lists.hpp"

namespace graphad {
namespace {

using distance_kernel::clamp_size;
using distance_kernel::Floats;
using distance_kernel::padding_length;
using distance_kernel::QueryTile;
using distance_kernel::rounding_allowance;
using distance_kernel::strip_rows;
using distance_kernel::Sums;
using distance_kernel::tile_queries;

/// Which of a tile's queries and a strip's rows make a pair that passed the filter.
struct CandidateMask {
  using LaneBits = std::int32_t __attribute__((vector_size(32)));
  using LaneWords = std::uint64_t __attribute__((vector_size(32)));

  /// Sixteen bits for each lane of a vector. Bit 2 q + v is for query q and the strip's vector v.
  std::array<std::uint64_t, 2> halves;

  [[gnu::always_inline]] static CandidateMask of(const LaneBits& lanes) noexcept {
    const auto words = __builtin_bit_cast(LaneWords, lanes);
    return {{words[0] | words[2] << 16, words[1] | words[3] << 16}};
  }
  [[nodiscard]] bool any() const noexcept { return (halves[0] | halves[1]) != 0; }
  static int query_at(int bit) noexcept { return bit % 16 / 2; }
  static int row_at(int half, int bit) noexcept {
    return 8 * (bit % 2) + 2 * half + bit / 32 + 4 * (bit / 16 % 2);
  }
};

GRAPHAD_VECTORISED void bound_tile(QueryTile& tile, const float* strips, Index rows,
                                   MatrixView<double> bounds) noexcept {
  tile.pack();
  for (Index first = 0; first < rows; first += strip_rows) {
    Sums sums;
    tile.multiply(strips + first * (tile.queries.columns + 1), sums);
    tile.store(sums);
    for (Index q = 0; q < tile_queries; ++q) {
      double* const bound = &bounds(q, first);
      const double own = tile.length2[q] - 1e-30 * tile.area;
      for (Index r = 0; r < strip_rows; ++r) bound[r] = own + tile.area * tile.stored[q][r];
    }
  }
}

}  // namespace

/// Tiles of queries against all the members. A pair is a candidate if its lower bound is within
/// the radius of the query's list or, both ways, of the member's.
struct PackedRows::Scan {
  const PackedRows& rows;
  QueryTile tile;
  NeighbourLists lists;

  // In the packed units.
  std::array<float, tile_queries> query_lengths{};
  std::array<float, tile_queries> query_thresholds{};
  std::vector<float> member_thresholds{};

  Scan(const PackedRows& packed, ConstMatrix queries, Neighbours& best)
      : rows(packed),
        tile{queries, packed.origin_.data(), packed.unit_},
        lists{queries, packed.reference_, slack(queries.columns), best} {}

  /// What a sum must stay below to have a chance of entering a list, if it lacks `omitted`.
  [[gnu::always_inline]] [[nodiscard]] float threshold(Index list, double omitted) const noexcept {
    const double room = lists.radius2(list) - omitted;
    return clamp_size(float(room * rows.unit_ * rows.unit_), 1e37F) + 1e-30F;
  }

  /// The squared distance that a sum stands for, to within the slack.
  [[gnu::always_inline]] [[nodiscard]] double estimate(Index q, Index row,
                                                       float sum) const noexcept {
    const double length2 = tile.length2[q];
    const double distance2 = length2 + tile.area * sum;
    // The row's own squared length is at most twice the sum of the other two.
    const double error =
        2 * rounding_allowance(tile.queries.columns) * (3 * length2 + 2 * distance2) +
        1e-30 * tile.area;
    const bool close = error < (lists.slack - 1) * distance2 && length2 < 1e30 * tile.area;
    return close ? distance2 : lists.exact_distance2(tile.chosen[q], row);
  }

  /// For the strip that begins at member `first`. If any pair passes, the tile stores the sums.
  template <bool BothWays>
  [[gnu::always_inline]] [[nodiscard]] CandidateMask filter(Index first) noexcept {
    Sums sums;
    tile.multiply(rows.strips_.data() + first * (tile.queries.columns + 1), sums);
    CandidateMask::LaneBits passed{};
#pragma GCC unroll 12
    for (int v = 0; v < 2 * tile_queries; ++v) {
      CandidateMask::LaneBits passes = sums[v / 2][v % 2] <= query_thresholds[v / 2];
      if constexpr (BothWays) {
        const auto* theirs = reinterpret_cast<const Floats*>(&member_thresholds[first]);
        passes |= sums[v / 2][v % 2] + query_lengths[v / 2] <= theirs[v % 2];
      }
      passed |= passes & (1 << v);
    }
    const auto mask = CandidateMask::of(passed);
    if (mask.any()) tile.store(sums);
    return mask;
  }

  /// Thresholds are asked again, as earlier candidates of the strip may have lowered them.
  template <bool BothWays>
  [[gnu::always_inline]] void consider(Index q, Index member, float sum) noexcept {
    const std::int32_t query = tile.chosen[q];
    const std::int32_t row = rows.members_[member];
    if (sum <= query_thresholds[q]) {
      lists.insert(query, row, estimate(q, row, sum));
      query_thresholds[q] = threshold(query, tile.length2[q]);
    }
    if (BothWays && sum + query_lengths[q] <= member_thresholds[member]) {
      lists.insert(row, query, estimate(q, row, sum));
      member_thresholds[member] = threshold(row, 0);
    }
  }

  template <bool BothWays>
  GRAPHAD_VECTORISED void scan_tile() noexcept {
    tile.pack();
    query_thresholds.fill(-padding_length);
    query_lengths.fill(padding_length);
    for (Index q = 0; q < std::ssize(tile.chosen); ++q) {
      query_thresholds[q] = threshold(tile.chosen[q], tile.length2[q]);
      query_lengths[q] = clamp_size(float(tile.length2[q] / tile.area), 1e30F);
    }
    for (Index first = 0; first < rows.size(); first += strip_rows) {
      const auto mask = filter<BothWays>(first);
      for (int half = 0; half < 2; ++half) {
        for (auto bits = mask.halves[half]; bits != 0; bits &= bits - 1) {
          const int bit = std::countr_zero(bits);
          const int q = CandidateMask::query_at(bit);
          const int r = CandidateMask::row_at(half, bit);
          consider<BothWays>(q, first + r, tile.stored[q][r]);
        }
      }
    }
  }
};

// In many columns distances differ by little and rounding is larger, so most orders would be in
// doubt. Each row that passes is then measured at once.
double PackedRows::slack(Index columns) {
  return columns > 160 ? 1 : 1 + 24 * rounding_allowance(columns);
}

PackedRows::PackedRows(ConstMatrix reference, std::vector<std::int32_t> members,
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
    lane[0] = i < size() ? float(lengths2[i] * unit_ * unit_ * (1 - rounding_allowance(p)))
                         : padding_length;
    for (Index j = 0; j < p && i < size(); ++j) {
      lane[(j + 1) * strip_rows] = float((reference(members_[i], j) - origin[j]) * unit_);
    }
  }
}

void PackedRows::scan(ConstMatrix queries, std::span<const std::int32_t> chosen,
                      Neighbours& best) const {
  Scan pass(*this, queries, best);
  while (pass.tile.take_from(chosen)) pass.scan_tile<false>();
}

void PackedRows::scan_both_ways(const PackedRows& other, Neighbours& best) const {
  Scan pass(*this, reference_, best);
  for (const std::int32_t row : members_) pass.member_thresholds.push_back(pass.threshold(row, 0));
  pass.member_thresholds.resize(size() + strip_rows, -padding_length);
  std::span<const std::int32_t> rest = other.members_;
  while (pass.tile.take_from(rest)) pass.scan_tile<true>();
}

void PackedRows::refine(ConstMatrix queries, std::span<const std::int32_t> chosen,
                        Neighbours& best) const {
  if (slack(queries.columns) == 1) return;
  for (const std::int32_t query : chosen) {
    for (const std::int32_t row : best.of(query)) distance_kernel::prefetch_row(reference_, row);
    for (Index place = query * best.k; place < (query + 1) * best.k; ++place) {
      best.distance2[place] =
          squared_distance(queries.row(query), reference_.row(best.index[place]));
    }
  }
}

void PackedRows::lower_bounds(ConstMatrix queries, std::span<const std::int32_t> chosen,
                              const TakeBounds& take) const {
  QueryTile tile{queries, origin_.data(), unit_};
  Matrix bounds(tile_queries, size() + strip_rows);
  while (tile.take_from(chosen)) {
    bound_tile(tile, strips_.data(), size(), bounds.view());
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
