// Cycles and chains: one walk along the relays finds both.
#include "plugins/patterns/relays.hpp"
#include "support/random.hpp"

namespace graphad::patterns {
namespace {

constexpr int fewest_hops = 3;
constexpr int longest_cycle = 12;
constexpr int longest_chain = 32;
constexpr Index steps_per_payment = 4096;

/// The paths from one payment that visit no account twice, shortest first.
class Walk {
 public:
  /// A path, as its last payment and the path before it.
  struct Path {
    std::int32_t before;
    std::int32_t account;
    std::uint32_t edge;
    std::int16_t hops;
    bool alike;  // So far a chain.
    double surprise;
    double chain_surprise;
  };

  Path best_cycle{};  // No hops: there is none.
  Path best_chain{};
  Index steps = 0;  // Relays looked at.

  /// `relays_after(edge, receiver)` lists relays. Returns false if it stopped early.
  template <class Relays>
  bool run(const Search& search, std::uint32_t edge, const Relays& relays_after) {
    const auto& graph = search.graph;
    origin_ = graph.source[edge];
    deadline_ = (graph.time.empty() ? 0 : graph.time[edge]) + search.window;
    best_cycle = best_chain = {};
    steps = 0;
    paths_.assign(1, {-1, graph.target[edge], edge, 1, true, 0, 0});
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      if (steps >= steps_per_payment) return false;
      for (const auto& relay : relays_after(paths_[i].edge, paths_[i].account)) {
        ++steps;
        if (relay.time > deadline_) break;
        extend(std::int32_t(i), relay);
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<std::uint32_t> edges_of(const Path& path) const {
    std::vector<std::uint32_t> edges{path.edge};
    for (auto at = path.before; at >= 0; at = paths_[at].before) edges.push_back(paths_[at].edge);
    std::ranges::reverse(edges);
    return edges;
  }

 private:
  void extend(std::int32_t before, const Relay& relay) {
    const auto& last = paths_[before];
    // Every hop adds to a chain, so that a whole chain outranks its parts.
    const Path path{before,
                    relay.other,
                    relay.edge,
                    std::int16_t(last.hops + 1),
                    last.alike && relay.alike,
                    last.surprise + relay.surprise,
                    last.chain_surprise + std::max(relay.surprise, 0.01F)};
    if (path.account == origin_) {
      if (path.hops >= fewest_hops && path.hops <= longest_cycle &&
          (best_cycle.hops == 0 || path.surprise > best_cycle.surprise)) {
        best_cycle = path;
      }
      return;
    }
    for (auto at = before; at >= 0; at = paths_[at].before) {
      if (paths_[at].account == path.account) return;
    }
    if (path.alike && path.hops >= fewest_hops && path.chain_surprise > best_chain.chain_surprise) {
      best_chain = path;
    }
    if (path.hops < (path.alike ? longest_chain : longest_cycle)) paths_.push_back(path);
  }

  std::int32_t origin_ = 0;
  double deadline_ = 0;
  std::vector<Path> paths_;
};

/// Whether walks from a sample of payments take at most `steps` each, on average.
bool is_affordable(const Search& search, double bound, double steps) {
  const auto& graph = search.graph;
  std::vector<Relay> relays;
  const auto relays_after = [&](std::uint32_t edge, std::int32_t receiver) -> const auto& {
    const Payment arrival{graph.source[edge], edge, graph.time.empty() ? 0 : graph.time[edge],
                          std::abs(graph.weight_of(edge))};
    const auto out = search.ledger.out(receiver);
    relays.clear();
    append_relays(search, arrival, between(out, arrival.time, arrival.time + search.window),
                  std::ssize(out), bound, relays);
    return relays;
  };

  const Index sample = std::clamp<Index>(graph.edges() / 256, 64, 4096);
  double left = steps * double(sample);
  Random random(0);
  Walk walk;
  for (Index i = 0; i < sample && left >= 0; ++i) {
    search.workers.poll();
    const auto edge = std::uint32_t(random.below(graph.edges()));
    if (graph.source[edge] == graph.target[edge]) continue;
    walk.run(search, edge, relays_after);
    left -= double(walk.steps);
  }
  return left >= 0;
}

/// A chain may start with any payment; a cycle must also end at its own first account.
double log_ways_back(const Search& search, Index first_hop) {
  return std::log(double(search.ledger.in(search.graph.source[first_hop]).size()));
}

}  // namespace

double affordable_chance(const Search& search, double steps) {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  if (search.graph.edges() == 0) return unbounded;
  const double each = steps / double(search.graph.edges());
  if (is_affordable(search, unbounded, each)) return unbounded;
  // Bisects the exponent. No chance is below 2^-17, or 2^-25 for a large sum, so the lower end is
  // always affordable.
  double low = -26;
  double high = 12;
  while (high - low > 0.25) {
    const double middle = (low + high) / 2;
    (is_affordable(search, std::exp2(middle), each) ? low : high) = middle;
  }
  return std::exp2(low);
}

double cycle_surprise(const Search& search, std::span<const std::uint32_t> hops) {
  const auto& graph = search.graph;
  const auto& background = search.background;
  double surprise = -log_ways_back(search, hops[0]);
  for (std::size_t i = 1; i < hops.size(); ++i) {
    const auto [arrival, payment] = std::pair(hops[i - 1], hops[i]);
    const double wait =
        graph.time.empty() ? 0 : std::abs(graph.time[payment] - graph.time[arrival]);
    const double gap =
        amount_gap(std::abs(graph.weight_of(arrival)), std::abs(graph.weight_of(payment)));
    const auto paid = double(search.ledger.out(graph.source[payment]).size());
    surprise -= std::log(paid * background.chance_of_wait(wait) * background.chance_of_gap(gap)) +
                background.luck();
  }
  return surprise;
}

void find_paths(const Search& search, const RelayTable& relays) {
  const auto& graph = search.graph;
  const double log_payments = std::log(double(graph.edges()));
  const auto relays_after = [&](std::uint32_t edge, std::int32_t receiver) {
    const auto found = relays.after(edge, receiver);
    for (const auto& relay : found) relays.prefetch(relay.edge);
    return found;
  };
  search.workers.for_blocks(graph.edges(), 4096, [&](Block block) {
    auto& found = search.catches[block.worker];
    Walk walk;
    const auto offer = [&](Kind kind, double score, const Walk::Path& path) {
      if (found[kind].wants(score)) found.offer({kind, score, walk.edges_of(path)});
    };
    for (Index edge = block.begin; edge < block.end; ++edge) {
      if (const Index soon = edge + 16; soon < block.end) {
        __builtin_prefetch(relays.after(soon, graph.target[soon]).data());
      }
      if (relays.after(edge, graph.target[edge]).empty()) continue;
      if (!walk.run(search, edge, relays_after)) {
        found.cut_short(Kind::cycle);
        found.cut_short(Kind::chain);
      }
      if (walk.best_cycle.hops > 0) {
        offer(Kind::cycle, walk.best_cycle.surprise - log_ways_back(search, edge), walk.best_cycle);
      }
      if (walk.best_chain.hops > 0) {
        offer(Kind::chain, walk.best_chain.chain_surprise - log_payments, walk.best_chain);
      }
    }
  });
}

}  // namespace graphad::patterns
