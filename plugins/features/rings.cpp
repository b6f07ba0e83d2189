#include "plugins/features/rings.hpp"

#include <cmath>
#include <numeric>

#include "support/huge_pages.hpp"

namespace graphad::features {
namespace {

constexpr std::size_t fewest_hops = 3;
constexpr std::size_t most_hops = 12;
constexpr std::size_t most_candidates = 16;
constexpr int most_steps = 48;
constexpr Index ahead = 16;  // How early memory is asked for.
constexpr double tolerance = 0.2;
constexpr std::uint32_t no_edge = -1;

/// The payments that may have passed a receipt on, the likelier first.
using Onward = std::array<std::uint32_t, 2>;

bool alike(double a, double b) { return std::abs(a - b) <= tolerance * std::max(a, b); }

/// `later` are the account's payments from the receipt's time on.
Onward onward_of(const Payment& receipt, Payments later, double window) {
  Onward onward{no_edge, no_edge};
  const auto in_time = [&](std::size_t k) {
    return k < later.size() && later[k].time - receipt.time <= window;
  };
  if (!in_time(onward.size())) {
    // With so little choice, any amount will do: it may have changed currency.
    for (std::size_t k = 0; in_time(k); ++k) onward[k] = later[k].edge;
    return onward;
  }
  // The more payments came between, the likelier a match by chance, so the closer it must be.
  std::array<double, 2> doubt{};
  for (std::size_t k = 0; k < most_candidates && in_time(k); ++k) {
    const double size = std::max(later[k].amount, receipt.amount);
    const double gap =
        std::abs(later[k].amount - receipt.amount) * std::max(1.0, double(k + 1) / 4);
    if (gap > tolerance * size) continue;
    const double new_doubt = size > 0 ? gap / size : 0;
    if (onward[0] == no_edge || new_doubt < doubt[0]) {
      onward = {later[k].edge, onward[0]};
      doubt = {new_doubt, doubt[0]};
    } else if (onward[1] == no_edge || new_doubt < doubt[1]) {
      onward[1] = later[k].edge;
      doubt[1] = new_doubt;
    }
  }
  return onward;
}

/// A payment with all that a walk needs of it, in one cache line.
struct Hop {
  Onward onward;
  std::int32_t target;
  float time;  ///< In windows from the first edge; only prunes, so it may be rough.

  [[nodiscard]] float deadline() const { return time + 1.01F + 1e-6F * std::abs(time); }
};

void link_receipts(const Ledger& ledger, double origin, double window, std::span<Hop> hops,
                   const Workers& workers) {
  const double per_window = window > 0 ? 1 / window : 0;
  workers.for_blocks(ledger.accounts(), 256, [&](Block block) {
    const auto* last = std::to_address(ledger.in(block.end - 1).end());
    for (Index account = block.begin; account < block.end; ++account) {
      auto later = ledger.out(account);
      for (const auto& receipt : ledger.in(account)) {
        if (last - &receipt > ahead) __builtin_prefetch(&hops[(&receipt)[ahead].edge], 1);
        while (!later.empty() && later.front().time < receipt.time) later = later.subspan(1);
        hops[receipt.edge] = {onward_of(receipt, later, window), std::int32_t(account),
                              float((receipt.time - origin) * per_window)};
      }
    }
  });
}

/// The edges of the block from which a walk might come home, in order. Nearly all walks die out,
/// and following them all in step lets their reads of memory overlap.
std::vector<std::uint32_t> promising_edges(const GraphView& graph, std::span<const Hop> hops,
                                           Block block) {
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
      if (k + 2 * ahead < std::ssize(scouts)) __builtin_prefetch(&hops[scouts[k + 2 * ahead].edge]);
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
    const double start = graph_.time[path_[0]];
    const double end = graph_.time[path_[length - 1]];
    // A ring made in one instant could start anywhere: count it from its first edge alone.
    return length >= fewest_hops && end - start <= window_ &&
           (end > start || std::ranges::min(std::span(path_).first(length)) == path_[0]);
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

/// Each payment out of an account starts a walk, which comes home as often as payments go there.
/// A ring is no more surprising than it is for its busiest account.
double surprise_of(const GraphView& graph, const Ledger& ledger,
                   std::span<const std::uint32_t> edges) {
  double chances = 1;
  for (const auto edge : edges) {
    const auto account = graph.source[edge];
    chances = std::max(chances, double(ledger.out(account).size() * ledger.in(account).size()));
  }
  return std::max(0.0, std::log(double(ledger.payments()) / (chances * most_steps)));
}

void add_passages(const GraphView& graph, std::span<const std::uint32_t> ring, double surprise,
                  std::vector<Passage>& passages) {
  const auto amount_at = [&](std::size_t hop) { return std::abs(graph.weight_of(ring[hop])); };
  double smallest = amount_at(0);
  bool matched = true;
  for (std::size_t hop = 1; hop < ring.size(); ++hop) {
    smallest = std::min(smallest, amount_at(hop));
    matched = matched && alike(amount_at(hop - 1), amount_at(hop));
  }
  for (std::uint8_t hop = 0; const auto edge : ring) {
    passages.push_back({graph.source[edge], edge, hop++, matched, smallest, surprise});
  }
}

}  // namespace

void Rings::record(const Sheet& sheet) const {
  for (const auto& passage : passages) {
    const auto count = [&](Figure number, Figure largest) {
      sheet.add(passage.account, number, 1);
      sheet.set(passage.account, largest,
                std::max(sheet.get(passage.account, largest), passage.amount));
    };
    count(rings, ring_amount);
    if (passage.matched) count(matched_rings, matched_ring_amount);
    sheet.surprise(passage.account, round_trip) += passage.surprise;
  }
}

void Rings::keep_best(WritableArrays& value, Index accounts) const {
  std::vector<const Passage*> best(accounts);
  for (const auto& passage : passages) {
    auto& kept = best[passage.account];
    if (kept == nullptr ||
        std::pair(passage.matched, passage.amount) > std::pair(kept->matched, kept->amount)) {
      kept = &passage;
    }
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
  link_receipts(ledger, graph.time[0], window, hops, workers);

  constexpr Index block_size = 4096;
  std::vector<std::vector<Passage>> found(block_count(graph.edges(), block_size));
  const double cut_short = workers.sum(graph.edges(), block_size, [&](Block block) {
    Walk walk(graph, hops, window);
    double cut = 0;
    for (const auto edge : promising_edges(graph, hops, block)) {
      const auto ring = walk.ring_from(edge);
      if (!ring.empty())
        add_passages(graph, ring, surprise_of(graph, ledger, ring), found[block.index]);
      cut += double(walk.cut_short());
    }
    return cut;
  });
  Rings all{.cut_short = Index(cut_short)};
  for (const auto& part : found) all.passages.insert(all.passages.end(), part.begin(), part.end());
  return all;
}

}  // namespace graphad::features
