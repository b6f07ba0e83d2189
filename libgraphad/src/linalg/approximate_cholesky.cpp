#include "linalg/approximate_cholesky.hpp"

#include <numeric>

#include "support/random.hpp"

namespace graphad {
namespace {

/// Trees first, leaf by leaf, which is exact; then by rising degree, with ties in random order.
std::vector<std::int32_t> elimination_order(const Csr& graph, Random& random) {
  std::vector<std::int32_t> order;
  std::vector<std::int32_t> degree(graph.nodes());
  for (std::int32_t node = 0; node < graph.nodes(); ++node) {
    degree[node] = std::int32_t(graph.degree(node));
    if (degree[node] <= 1) order.push_back(node);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const std::int32_t other : graph.neighbours(order[next])) {
      if (--degree[other] == 1) order.push_back(other);
    }
  }

  std::vector<std::int32_t> rest;
  std::vector<Index> place(graph.nodes() + 1);
  place[0] = std::ssize(order);
  for (std::int32_t node = 0; node < graph.nodes(); ++node) {
    if (degree[node] <= 1) continue;
    rest.push_back(node);
    ++place[degree[node] + 1];
  }
  random.shuffle(rest);
  std::partial_sum(place.begin(), place.end(), place.begin());
  order.resize(graph.nodes());
  for (const std::int32_t node : rest) order[place[degree[node]]++] = node;
  return order;
}

struct Spoke {
  std::int32_t position;
  double weight;
};

/// Edges that wait for the elimination of their earlier end. Those of later bands of positions are
/// only appended to their band's list, which keeps the writes within the cache.
class WaitingEdges {
 public:
  static constexpr Index band_size = 2048;

  explicit WaitingEdges(Index nodes)
      : bands_(block_count(nodes, band_size)), stars_(std::min(nodes, band_size)) {}

  void add(std::int32_t a, std::int32_t b, double weight) {
    const std::int32_t earlier = std::min(a, b);
    const std::int32_t later = std::max(a, b);
    if (earlier / band_size == open_) {
      star(earlier).push_back({later, weight});
    } else {
      bands_[earlier / band_size].push_back({earlier, later, weight});
    }
  }
  void open(Index band) {
    open_ = band;
    for (auto& spokes : stars_) spokes.clear();
    for (const auto& [earlier, later, weight] : bands_[band])
      star(earlier).push_back({later, weight});
    bands_[band] = std::vector<Edge>();
  }
  /// Of a position in the open band.
  std::vector<Spoke>& star(Index position) { return stars_[position % band_size]; }

 private:
  struct Edge {
    std::int32_t earlier;
    std::int32_t later;
    double weight;
  };
  std::vector<std::vector<Edge>> bands_;
  std::vector<std::vector<Spoke>> stars_;
  Index open_ = -1;
};

/// Sums parallel spokes. `slot` is scratch for each position, and need not be cleared.
void merge_spokes(std::vector<Spoke>& star, std::span<std::int32_t> slot) {
  std::int32_t kept = 0;
  for (const Spoke spoke : star) {
    std::int32_t& place = slot[spoke.position];
    if (place < kept && star[place].position == spoke.position) {
      star[place].weight += spoke.weight;
    } else {
      place = kept++;
      star[place] = spoke;
    }
  }
  star.resize(kept);
}

/// The first of `count` rising sums that passes `target`, or the last. Free of branches, which
/// here would be mispredicted half of the time.
Index first_sum_above(const double* sums, Index count, double target) {
  Index low = 0;
  while (count > 1) {
    const Index half = count / 2;
    low += sums[low + half - 1] <= target ? half : 0;
    count -= half;
  }
  return low;
}

}  // namespace

ApproximateCholesky::ApproximateCholesky(const Csr& graph, std::span<const double> shift,
                                         const Workers& workers) {
  const Index n = graph.nodes();
  Random random(1);
  order_ = elimination_order(graph, random);
  std::vector<std::int32_t> position(n);
  std::vector<double> ground(n);
  for (std::int32_t i = 0; i < n; ++i) {
    position[order_[i]] = i;
    ground[i] = shift[order_[i]];
  }
  WaitingEdges waiting(n);
  for (Index node = 0; node < n; ++node) {
    for (Index e = graph.start[node]; e < graph.start[node + 1] && graph.neighbour[e] < node; ++e) {
      waiting.add(position[node], position[graph.neighbour[e]], graph.weight[e]);
    }
  }

  entries_.reserve(2 * graph.entries());
  std::vector<std::int32_t> slot(n);
  std::vector<double> sums;
  for (Index i = 0; i < n; ++i) {
    if (i % WaitingEdges::band_size == 0) {
      workers.poll();
      waiting.open(i / WaitingEdges::band_size);
    }
    auto& star = waiting.star(i);
    merge_spokes(star, slot);
    std::ranges::sort(star, std::greater(), &Spoke::weight);
    sums.clear();
    double total = 0;
    for (const Spoke& spoke : star) sums.push_back(total += spoke.weight);

    const double inverse = 1 / std::max(total + ground[i], 1e-300);
    for (Index j = 0; j < std::ssize(star); ++j) {
      const double share = star[j].weight * inverse;
      entries_.push_back({star[j].position, float(share)});
      ground[star[j].position] += share * ground[i];
      if (j == 0) continue;
      // All of this spoke's edges to heavier ones go to one of them, drawn by weight.
      const Index heavier = first_sum_above(sums.data(), j, random.uniform() * sums[j - 1]);
      waiting.add(star[j].position, star[heavier].position, share * sums[j - 1]);
    }
    inverse_pivot_.push_back(inverse);
    start_.push_back(std::ssize(entries_));
  }
}

}  // namespace graphad
