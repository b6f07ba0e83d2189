#include "graph/inverted_file.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "graph/k_means.hpp"
#include "graph/neighbour_lists.hpp"
#include "support/random.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr Index queries_at_once = 1020;
constexpr Index cells_in_run = 16;
constexpr Index cells_within_budget = 384;

/// All rows but the copies of a row beyond its first k, which could never be anyone's neighbours.
/// Left in, a million equal rows would make one cell.
std::vector<std::int32_t> without_spare_copies(ConstMatrix rows, Index k, const Workers& workers) {
  std::vector<std::uint64_t> hashes(rows.rows);
  workers.for_blocks(rows.rows, 4096, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      std::uint64_t hash = 0;
      for (const double x : rows.row(i)) {
        hash = std::rotl(hash, 23) * 0x9e3779b97f4a7c15 + std::bit_cast<std::uint64_t>(x + 0.0);
      }
      hashes[i] = Random::mix(hash);
    }
  });
  struct Copies {
    std::int32_t first = 0;
    std::int32_t count = 0;
  };
  std::vector<Copies> table(std::bit_ceil(2 * hashes.size()));
  std::vector<std::int32_t> kept;
  for (std::int32_t i = 0; i < rows.rows; ++i) {
    const auto is_other = [&](const Copies& slot) {
      return slot.count > 0 && (hashes[slot.first] != hashes[i] ||
                                !std::ranges::equal(rows.row(slot.first), rows.row(i)));
    };
    auto place = hashes[i] & (table.size() - 1);
    while (is_other(table[place])) place = (place + 1) & (table.size() - 1);
    table[place].first = i;
    if (table[place].count++ < k) kept.push_back(i);
  }
  return kept;
}

Matrix place_centres(ConstMatrix rows, std::span<const std::int32_t> among,
                     const Workers& workers) {
  const Index n = std::ssize(among);
  const Index count = std::clamp<Index>(n / 256, 1, Index(1.5 * std::sqrt(double(n))));
  auto sample = Random(1).sample(n, 32 * count);
  for (std::int32_t& row : sample) row = among[row];
  const Matrix centres = k_means(take_rows(rows, sample), count, 3, 1, workers).centres;

  // Cells that are searched one after another then find each other's rows in the cache.
  const auto region = k_means(centres, 1 + count / cells_in_run, 2, 1).of;
  std::vector<std::int32_t> order(centres.rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int32_t cell) { return std::pair(region[cell], cell); });
  return take_rows(centres, order);
}

/// Whether a cell could hold a row within `reach` of a query. That row is inside the cell's ball,
/// and on the cell's side of the plane halfway to the query's home centre.
bool could_hold(double to_cell2, double radius, double to_home2, double centre_distance,
                double reach) {
  constexpr double slack = 1 + 1e-9;
  return to_cell2 <= slack * std::min(to_home2 + 2 * centre_distance * reach,
                                      (reach + radius) * (reach + radius));
}

}  // namespace

/// The search of some queries with one home cell.
struct InvertedFile::BatchSearch {
  /// A cell that a query may have to scan.
  struct Probe {
    double distance2;   // From the query to the cell's centre; a lower bound.
    std::int32_t item;  // A place in `nearby`, or the query's among `chosen`.

    bool operator<(const Probe& other) const { return distance2 < other.distance2; }
  };

  const InvertedFile& index;
  ConstMatrix queries;
  std::span<const std::int32_t> chosen;
  std::int32_t home;
  std::span<const std::int32_t> partners;  // Cells that are compared already; rising.
  Index budget;
  Neighbours& best;

  double slack = PackedRows::slack(queries.columns);
  std::vector<std::int32_t> nearby{};  // The other cells, from the nearest.
  std::vector<double> centre_distance{}, radius{}, to_home2{};

  void rank_cells() {
    std::vector<std::pair<double, std::int32_t>> others;
    for (std::int32_t cell = 0; cell < index.centres_.rows; ++cell) {
      if (cell == home || std::ranges::binary_search(partners, cell)) continue;
      others.emplace_back(squared_distance(index.centres_.row(home), index.centres_.row(cell)),
                          cell);
    }
    std::ranges::sort(others);
    Index rows = index.lists_[home].size();
    for (const auto& [distance2, cell] : others) {
      if (rows >= budget && std::ssize(nearby) >= cells_within_budget) break;
      rows += index.lists_[cell].size();
      nearby.push_back(cell);
      centre_distance.push_back(std::sqrt(distance2));
      radius.push_back(index.radius_[cell]);
    }
  }

  [[nodiscard]] double reach_of(Index query) const {
    return std::sqrt(best.distances2(query).back() * slack);
  }

  /// The cells that could help a query, or the nearest of them that fill its budget.
  void choose_probes(std::span<const double> bounds, double own2, double reach,
                     std::vector<Probe>& probes) const {
    const auto size_of = [&](const Probe& one) { return index.lists_[nearby[one.item]].size(); };
    Index room = budget - std::min(index.lists_[home].size(), budget / 2);
    probes.clear();
    for (std::int32_t place = 0; place < std::ssize(bounds); ++place) {
      if (room <= 0 && bounds[place] >= probes.front().distance2) continue;
      if (!could_hold(bounds[place], radius[place], own2, centre_distance[place], reach)) continue;
      probes.push_back({bounds[place], place});
      if (budget == unlimited) continue;
      room -= size_of(probes.back());
      std::ranges::push_heap(probes, std::less());
      while (room + size_of(probes.front()) <= 0) {
        room += size_of(probes.front());
        std::ranges::pop_heap(probes, std::less());
        probes.pop_back();
      }
    }
  }

  void run() {
    const auto origin = index.centres_.row(home);
    rank_cells();

    std::vector<std::vector<Probe>> probes_of_cell(nearby.size());
    std::vector<Probe> probes;
    PackedRows(index.centres_, nearby, origin)
        .lower_bounds(queries, chosen, [&](std::int32_t query, std::span<const double> bounds) {
          const auto item = std::int32_t(to_home2.size());
          to_home2.push_back(squared_distance(queries.row(query), origin));
          choose_probes(bounds, to_home2.back(), reach_of(query), probes);
          for (const auto [distance2, place] : probes)
            probes_of_cell[place].push_back({distance2, item});
        });

    std::vector<std::int32_t> probing;
    for (std::size_t place = 0; place < nearby.size(); ++place) {
      probing.clear();
      for (const auto [distance2, item] : probes_of_cell[place]) {
        const double reach = reach_of(chosen[item]);  // It has shrunk since the probe was chosen.
        if (could_hold(distance2, radius[place], to_home2[item], centre_distance[place], reach)) {
          probing.push_back(chosen[item]);
        }
      }
      if (!probing.empty()) index.lists_[nearby[place]].scan(queries, probing, best);
    }
    index.lists_[home].refine(queries, chosen, best);
  }
};

InvertedFile::InvertedFile(ConstMatrix reference, Index k, const Workers& workers)
    : reference_(reference), k_(k) {
  const auto kept = without_spare_copies(reference, k, workers);
  centres_ = place_centres(reference, kept, workers);
  home_ = nearest_centres(reference, centres_, workers);

  std::vector<std::vector<std::int32_t>> members(centres_.rows);
  for (const std::int32_t row : kept) members[home_[row]].push_back(row);
  lists_.resize(centres_.rows);
  radius_.resize(centres_.rows);
  workers.for_each(centres_.rows, [&](Index cell) {
    double largest = 0;
    for (const std::int32_t row : members[cell]) {
      largest = std::max(largest, squared_distance(reference.row(row), centres_.row(cell)));
    }
    radius_[cell] = std::sqrt(largest);
    lists_[cell] = PackedRows(reference, std::move(members[cell]), centres_.row(cell));
  });
}

Neighbours InvertedFile::search(ConstMatrix queries, Index budget, const Workers& workers) const {
  const bool same = queries.data == reference_.data && queries.rows == reference_.rows;
  const auto homes = same ? home_ : nearest_centres(queries, centres_, workers);
  std::vector<std::vector<std::int32_t>> at_home(centres_.rows);
  for (std::int32_t query = 0; query < queries.rows; ++query)
    at_home[homes[query]].push_back(query);

  std::vector<std::span<const std::int32_t>> groups;
  for (const std::span<const std::int32_t> all : at_home) {
    for (Index first = 0; first < std::ssize(all); first += queries_at_once) {
      groups.push_back(all.subspan(first, std::min(queries_at_once, std::ssize(all) - first)));
    }
  }
  Neighbours best = empty_neighbours(queries.rows, k_);
  workers.for_each(std::ssize(groups), [&](Index group) {
    lists_[homes[groups[group].front()]].scan(queries, groups[group], best);
  });
  std::vector<std::vector<std::int32_t>> partners(centres_.rows);
  if (same && budget == unlimited) partners = join_close_cells(best, workers);
  workers.for_each(std::ssize(groups), [&](Index group) {
    const std::int32_t home = homes[groups[group].front()];
    BatchSearch{*this, queries, groups[group], home, partners[home], budget, best}.run();
  });
  return best;
}

std::vector<std::vector<std::int32_t>> InvertedFile::join_close_cells(
    Neighbours& best, const Workers& workers) const {
  std::vector<std::vector<double>> reaches(centres_.rows);
  for (Index row = 0; row < best.rows; ++row) {
    reaches[home_[row]].push_back(best.distances2(row).back());
  }
  std::vector<double> typical;
  typical.reserve(reaches.size());
  for (auto& of_cell : reaches) typical.push_back(median(std::move(of_cell)));

  std::vector<std::vector<std::int32_t>> partners(centres_.rows);
  // No cell occurs twice in a round, so threads share no list. Rounds keep to two runs of cells at
  // a time, which stay in the cache.
  std::map<std::array<Index, 3>, std::vector<std::pair<std::int32_t, std::int32_t>>> rounds;
  for (std::int32_t a = 0; a < centres_.rows; ++a) {
    for (std::int32_t b = 0; b < a; ++b) {
      const double apart2 = squared_distance(centres_.row(a), centres_.row(b));
      if (apart2 >= 4 * std::min(typical[a], typical[b])) continue;
      rounds[{a / cells_in_run, -(b / cells_in_run), (a + b) % cells_in_run}].emplace_back(a, b);
      partners[a].push_back(b);
      partners[b].push_back(a);
    }
  }
  for (const auto& entry : rounds) {
    const auto& round = entry.second;
    workers.for_each(std::ssize(round), [&](Index pair) {
      lists_[round[pair].first].scan_both_ways(lists_[round[pair].second], best);
    });
  }
  return partners;
}

Neighbours InvertedFile::brute_force(ConstMatrix queries, const Workers& workers) const {
  Neighbours best = empty_neighbours(queries.rows, k_);
  workers.for_blocks(queries.rows, 60, [&](Block block) {
    std::vector<std::int32_t> chosen(block.end - block.begin);
    std::iota(chosen.begin(), chosen.end(), block.begin);
    for (const PackedRows& packed : lists_) packed.scan(queries, chosen, best);
    lists_.front().refine(queries, chosen, best);
  });
  return best;
}

double InvertedFile::comparisons(ConstMatrix queries, const Neighbours& answer) const {
  const auto homes = nearest_centres(queries, centres_);
  Index total = 0;
  for (Index query = 0; query < queries.rows; ++query) {
    const auto row = queries.row(query);
    const auto home = centres_.row(homes[query]);
    const double to_home2 = squared_distance(row, home);
    const double reach = std::sqrt(answer.distances2(query).back());
    for (Index cell = 0; cell < centres_.rows; ++cell) {
      if (could_hold(squared_distance(row, centres_.row(cell)), radius_[cell], to_home2,
                     std::sqrt(squared_distance(home, centres_.row(cell))), reach)) {
        total += lists_[cell].size();
      }
    }
  }
  return double(total) / double(queries.rows);
}

}  // namespace graphad
