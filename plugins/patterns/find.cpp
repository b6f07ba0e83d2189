#include "plugins/patterns/find.hpp"

#include <set>
#include <unordered_map>
#include <utility>

#include "plugins/patterns/relays.hpp"
#include "plugins/patterns/stakes.hpp"

namespace graphad::patterns {
namespace {

// Relays to follow in all. The first term makes the search of a small file exhaustive.
double step_budget(const GraphView& graph) { return 4e6 + double(graph.edges()); }

void follow_relays(const Search& search, bool directed, bool slow_paths) {
  auto along = search;
  if (slow_paths) along.window = std::numeric_limits<double>::max();
  const RelayTable relays(along, affordable_chance(along, step_budget(search.graph)));
  find_paths(along, relays);
  if (directed) find_scatter_gathers(search, relays);
  if (relays.complete()) return;
  for (const auto kind : {Kind::cycle, Kind::chain, Kind::scatter_gather}) {
    search.catches[0].cut_short(kind);
  }
}

template <class T>
std::vector<T> joined(std::span<const T> first, std::span<const T> second) {
  std::vector<T> both(first.begin(), first.end());
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

/// Walks each edge both ways: edge e's reverse is e + edges. Weights are not money here.
void find_undirected_cycles(const Search& search) {
  const auto& graph = search.graph;
  const auto source = joined(graph.source, graph.target);
  const auto target = joined(graph.target, graph.source);
  const auto time = joined(graph.time, graph.time);
  const GraphView both{graph.nodes, true, source, target, {}, {}, time};
  const Ledger ledger(both, search.workers);
  const Background background(both, ledger);
  follow_relays({both, ledger, background, search.window, search.workers, search.catches}, false,
                false);
}

void weigh(const Search& search, Catch& found) {
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    auto best = found[Kind(kind)].take();
    search.workers.for_blocks(std::ssize(best), 64, [&](Block block) {
      for (Index i = block.begin; i < block.end; ++i)
        best[i].score = weighed_score(search, best[i]);
    });
    for (auto& pattern : best) found.offer(std::move(pattern));
  }
}

std::vector<std::uint64_t> pairs_of(const GraphView& graph, const Pattern& pattern) {
  std::vector<std::uint64_t> pairs;
  for (const auto edge : pattern.edges) {
    auto from = std::uint64_t(graph.source[edge]);
    auto to = std::uint64_t(graph.target[edge]);
    if (!graph.directed && from > to) std::swap(from, to);
    pairs.push_back(from << 32 | to);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

/// A path is found in its order, which ties in time could not restore.
void put_in_order(const GraphView& graph, Pattern& pattern) {
  if (is_path(pattern.kind)) return;
  auto& edges = pattern.edges;
  std::ranges::sort(edges, {}, [&](std::uint32_t edge) {
    return std::pair(graph.time.empty() ? 0 : graph.time[edge], edge);
  });
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
}

/// Adds those of the `cited` cycles whose very payments are not listed yet.
void add_cited(std::vector<Pattern>& patterns, std::vector<Pattern> cited) {
  std::set<std::vector<std::uint32_t>> listed;
  const auto is_new = [&](std::vector<std::uint32_t> edges) {
    std::ranges::sort(edges);
    return listed.insert(std::move(edges)).second;
  };
  for (const auto& pattern : patterns) {
    if (pattern.kind == Kind::cycle) is_new(pattern.edges);
  }
  for (auto& cycle : cited) {
    if (is_new(cycle.edges)) patterns.push_back(std::move(cycle));
  }
  std::ranges::stable_sort(patterns, {},
                           [](const Pattern& p) { return std::pair(p.kind, -p.score); });
}

}  // namespace

Catch find_candidates(const GraphView& graph, const FindOptions& options, const Workers& workers,
                      std::span<Pattern> cited) {
  const Ledger ledger(graph, workers);
  const Background background(graph, ledger);
  std::vector<Catch> catches(workers.threads, Catch(options.limit));
  const Search search{graph, ledger, background, options.window, workers, catches};
  if (graph.directed) {
    find_fans(search);
    follow_relays(search, true, options.slow_paths);
  } else {
    find_undirected_cycles(search);
  }
  find_dense_blocks(search);
  for (auto& cycle : cited) {
    cycle.score = cycle_surprise(search, cycle.edges);
    cycle.score = weighed_score(search, cycle);
  }

  Catch all(options.limit);
  for (auto& found : catches) all.absorb(found);
  if (graph.directed) weigh(search, all);
  return all;
}

Found merge_candidates(const GraphView& graph, std::vector<Pattern> candidates, Index limit) {
  std::ranges::sort(candidates, ranks_before);
  // A long cycle is a chain and one hop more, and that hop is the news.
  std::ranges::stable_partition(candidates, [](const auto& p) { return p.kind != Kind::chain; });
  Found found;
  std::array<Index, kind_names.size()> kept{};
  std::unordered_map<std::uint64_t, std::vector<Index>> holders;
  for (auto& candidate : candidates) {
    auto& of_kind = kept[std::size_t(candidate.kind)];
    if (of_kind > limit) continue;
    const auto pairs = pairs_of(graph, candidate);
    std::unordered_map<Index, std::size_t> shared;
    for (const auto pair : pairs) {
      if (const auto held = holders.find(pair); held != holders.end()) {
        for (const auto holder : held->second) ++shared[holder];
      }
    }
    if (std::ranges::any_of(shared, [&](const auto& entry) {
          return found.patterns[entry.first].kind == candidate.kind
                     ? 2 * entry.second > pairs.size()
                     : 10 * entry.second >= 9 * pairs.size();
        })) {
      ++found.merged;
    } else if (++of_kind > limit) {
      found.capped.push_back(candidate.kind);
    } else {
      for (const auto pair : pairs) holders[pair].push_back(std::ssize(found.patterns));
      found.patterns.push_back(std::move(candidate));
    }
  }
  std::ranges::stable_sort(found.patterns, {}, &Pattern::kind);
  return found;
}

Found find_patterns(const GraphView& graph, const FindOptions& options, const Workers& workers) {
  const Index capacity = 16 * std::max<Index>(options.limit, 1000);  // Room for near-duplicates.
  auto cited = options.cited;
  auto all = find_candidates(graph, {options.window, capacity, options.slow_paths}, workers, cited);
  std::vector<Pattern> candidates;
  std::array<bool, kind_names.size()> overflowed{};
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    auto best = all[Kind(kind)].take();
    overflowed[kind] = std::ssize(best) == capacity;
    for (auto& pattern : best) {
      for (auto& edge : pattern.edges) edge %= graph.edges();
      candidates.push_back(std::move(pattern));
    }
  }

  auto found = merge_candidates(graph, std::move(candidates), options.limit);
  for (auto& pattern : found.patterns) put_in_order(graph, pattern);
  add_cited(found.patterns, std::move(cited));
  for (const auto kind : std::exchange(found.capped, {})) overflowed[std::size_t(kind)] = true;
  for (std::size_t i = 0; i < kind_names.size(); ++i) {
    const auto kind = Kind(i);
    const bool sought = (graph.directed || kind == Kind::cycle || kind == Kind::dense) &&
                        (kind != Kind::chain || !graph.weight.empty());
    if (sought && all.was_cut_short(kind)) found.cut_short.push_back(kind);
    if (overflowed[i]) found.capped.push_back(kind);
  }
  return found;
}

}  // namespace graphad::patterns
