#include "plugins/features/rings.hpp"

#include <cmath>
#include <numeric>

#include "plugins/features/onward.hpp"
#include "support/huge_pages.hpp"

namespace graphad::features {
namespace {

/// The edges of the block from which a walk might come home, in order. Nearly all walks die out,
/// and following them all in step lets their reads of memory overlap.
std::vector<std::uint32_t> promising_edges(const GraphView& graph, std::span<const Hop> hops,
                                           Block block) {
  constexpr Index ahead = 32;  // How early memory is asked for.
  struct Scout {
    std::uint32_t start;
    std::uint32_t edge;
  };
  std::vector<Scout> scouts;
  std::vector<Scout> next;
  for (auto edge = std::uint32_t(block.begin); edge < block.end; ++edge) {
    if (graph.source[edge] != graph.target[edge]) scouts.push_back({edge, edge});
  }
  std::vector<int> steps(block.end - block.begin);
  for (std::size_t depth = 0; depth < most_hops; ++depth) {
    next.resize(2 * scouts.size());
    std::size_t count = 0;
    for (Index k = 0; k < std::ssize(scouts); ++k) {
      if (k + ahead < std::ssize(scouts)) __builtin_prefetch(&hops[scouts[k + ahead].edge]);
      const auto [start, edge] = scouts[k];
      const auto& hop = hops[edge];
      auto& taken = steps[start - block.begin];
      taken += hop.target == graph.source[start] ? most_steps + 1 : 1;
      const int alive = int(taken <= most_steps) & int(hop.time <= hops[start].deadline());
      for (const auto onward : hop.onward) {
        next[count] = {start, onward};
        count += alive & int(onward != no_edge);
      }
    }
    next.resize(count);
    scouts.swap(next);
  }
  std::vector<std::uint32_t> promising;
  for (Index edge = block.begin; edge < block.end; ++edge) {
    if (steps[edge - block.begin] > most_steps) promising.push_back(std::uint32_t(edge));
  }
  return promising;
}

/// A depth-first walk along the links, which stops at the first ring.
class Walk {
 public:
  Walk(const GraphView& graph, std::span<const Hop> hops, double window)
      : graph_(graph), hops_(hops), window_(window) {}

  /// The edges of a ring that starts with this one, or none.
  std::span<const std::uint32_t> ring_from(std::uint32_t edge) {
    home_ = graph_.source[edge];
    deadline_ = hops_[edge].deadline();
    steps_ = 0;
    return std::span(path_).first(extend(edge, 0));
  }
  [[nodiscard]] bool cut_short() const { return steps_ > most_steps; }

 private:
  /// The length of the ring found, or 0.
  std::size_t extend(std::uint32_t edge, std::size_t depth) {
    const auto& hop = hops_[edge];
    if (++steps_ > most_steps || hop.time > deadline_) return 0;
    path_[depth] = edge;
    if (hop.target == home_) return closes(depth + 1) ? depth + 1 : 0;
    const auto visited = std::span(accounts_).first(depth);
    if (depth + 1 == most_hops || std::ranges::find(visited, hop.target) != visited.end()) return 0;
    accounts_[depth] = hop.target;
    for (const auto next : hop.onward) {
      if (next == no_edge) break;
      if (const auto length = extend(next, depth + 1); length > 0) return length;
    }
    return 0;
  }

  [[nodiscard]] bool closes(std::size_t length) const {
    return is_ring(length, graph_.time[path_[0]], graph_.time[path_[length - 1]], window_,
                   std::ranges::min(std::span(path_).first(length)) == path_[0]);
  }

  const GraphView& graph_;
  std::span<const Hop> hops_;
  double window_;
  std::array<std::uint32_t, most_hops> path_{};
  std::array<std::int32_t, most_hops> accounts_{};
  std::int32_t home_ = 0;
  float deadline_ = 0;
  int steps_ = 0;
};

void add_passages(const GraphView& graph, const Ledger& ledger, std::span<const std::uint32_t> ring,
                  std::vector<Passage>& passages) {
  RingFigures figures;
  for (const auto edge : ring) {
    figures.add(std::abs(graph.weight_of(edge)), chances_of(ledger, graph.source[edge]));
  }
  const double surprise = figures.surprise(double(ledger.payments()));
  for (std::uint8_t hop = 0; const auto edge : ring) {
    passages.push_back(
        {graph.source[edge], edge, hop++, figures.matched, figures.smallest, surprise});
  }
}

}  // namespace

void Passage::record(const Sheet& sheet) const {
  const auto count = [&](Figure number, Figure largest) {
    sheet.add(account, number, 1);
    sheet.set(account, largest, std::max(sheet.get(account, largest), amount));
  };
  count(rings, ring_amount);
  if (matched) count(matched_rings, matched_ring_amount);
  sheet.surprise(account, round_trip) += surprise;
}

void Rings::keep_best(WritableArrays& value, Index accounts) const {
  std::vector<const Passage*> best(accounts);
  for (const auto& passage : passages) {
    auto& kept = best[passage.account];
    if (kept == nullptr || passage.tells_more_than(*kept)) kept = &passage;
  }
  const auto ring_of = value.add_vector<std::int32_t>("ring.of", accounts);
  std::ranges::fill(ring_of, -1);
  std::vector<Index> start{0}, edges;
  for (auto first = passages.begin(); first != passages.end();) {
    const std::span ring(first, std::ranges::find(first + 1, passages.end(), 0, &Passage::hop));
    first += std::ssize(ring);
    bool wanted = false;
    for (const auto& passage : ring) {
      if (best[passage.account] != &passage) continue;
      ring_of[passage.account] = std::int32_t(start.size() - 1);
      wanted = true;
    }
    if (!wanted) continue;
    std::ranges::transform(ring, std::back_inserter(edges), &Passage::edge);
    start.push_back(std::ssize(edges));
  }
  value.put_vector("ring.start", start);
  value.put_vector("ring.edge", edges);
}

Rings find_rings(const GraphView& graph, const Ledger& ledger, double window,
                 const Workers& workers) {
  const auto storage = std::make_unique_for_overwrite<Hop[]>(graph.edges());
  const std::span hops(storage.get(), graph.edges());
  prefer_huge_pages(hops);
  link_receipts(ledger, {graph.time[0], window}, hops, workers);

  constexpr Index block_size = 4096;
  std::vector<std::vector<Passage>> found(block_count(graph.edges(), block_size));
  const double cut_short = workers.sum(graph.edges(), block_size, [&](Block block) {
    Walk walk(graph, hops, window);
    double cut = 0;
    for (const auto edge : promising_edges(graph, hops, block)) {
      const auto ring = walk.ring_from(edge);
      if (!ring.empty()) add_passages(graph, ledger, ring, found[block.index]);
      cut += double(walk.cut_short());
    }
    return cut;
  });
  Rings all{.cut_short = Index(cut_short)};
  for (const auto& part : found) all.passages.insert(all.passages.end(), part.begin(), part.end());
  return all;
}

}  // namespace graphad::features
