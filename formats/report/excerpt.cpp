#include "formats/report/excerpt.hpp"

#include <cmath>
#include <map>
#include <tuple>

namespace graphad::report {
namespace {

// A payment takes 40 to 150 bytes of the page, with the ids that it brings.
constexpr std::size_t payments_of_alerts = 15000;
constexpr std::size_t payments_of_patterns = 10000;
constexpr std::size_t most_of_an_alert = 100;
constexpr std::size_t most_of_a_pattern = 300;
constexpr Index best_of_a_kind = 50;
constexpr Index most_drawn_nodes = 120;
constexpr std::size_t most_drawn_links = 400;

/// How many edges each item may keep, so that together they stay within the budget.
template <class Item>
std::size_t fair_share(const std::vector<Item>& items, std::size_t most, std::size_t budget) {
  for (;; most = most * 7 / 8) {
    std::size_t kept = 0;
    for (const auto& item : items) kept += std::min(item.edges.size(), most);
    if (kept <= budget || most <= 2) return most;
  }
}

/// For each account its first position among the alerts, or -1.
std::vector<std::int32_t> places_of(std::span<const Alert> alerts, Index accounts) {
  std::vector<std::int32_t> places(accounts, -1);
  for (auto i = std::int32_t(alerts.size()) - 1; i >= 0; --i) places[alerts[i].account] = i;
  return places;
}

/// The few payments of an account that say most.
class TellingPayments {
 public:
  void offer(int closeness, double amount, Index edge) {
    const Key key{-closeness, -std::abs(amount), edge};
    if (heap_.size() == most_of_an_alert) {
      if (heap_.front() < key) return;
      std::ranges::pop_heap(heap_);
      heap_.pop_back();
    }
    heap_.push_back(key);
    std::ranges::push_heap(heap_);
  }
  [[nodiscard]] std::vector<Index> best_first() {
    std::ranges::sort_heap(heap_);
    std::vector<Index> edges(heap_.size());
    std::ranges::transform(heap_, edges.begin(), [](const Key& key) { return std::get<2>(key); });
    return edges;
  }

 private:
  using Key = std::tuple<int, double, Index>;
  std::vector<Key> heap_;
};

}  // namespace

std::vector<Dealings> dealings_of(const GraphView& graph, std::span<const Alert> alerts,
                                  std::span<const std::int32_t> known_bad) {
  const auto places = places_of(alerts, graph.nodes);
  std::vector<bool> is_known(graph.nodes);
  for (const auto account : known_bad) is_known[account] = true;

  std::vector<Dealings> dealings(alerts.size());
  std::vector<TellingPayments> telling(alerts.size());
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    const auto source = graph.source[edge];
    const auto target = graph.target[edge];
    const auto payer = places[source];
    const auto payee = places[target];
    if (source == target || (payer < 0 && payee < 0)) continue;
    const double amount = graph.weight_of(edge);
    const bool both = payer >= 0 && payee >= 0;
    const int closeness = both ? 1 + int(alerts[payer].case_number == alerts[payee].case_number)
                               : int(is_known[payer < 0 ? source : target]);
    if (payer >= 0) {
      ++dealings[payer].paid;
      dealings[payer].amount_paid += amount;
      telling[payer].offer(closeness, amount, edge);
    }
    if (payee >= 0) {
      ++dealings[payee].received;
      dealings[payee].amount_received += amount;
      telling[payee].offer(closeness, amount, edge);
    }
  }

  for (std::size_t i = 0; i < alerts.size(); ++i) {
    // An audit of several label columns lists an account once for each.
    const auto first = std::size_t(places[alerts[i].account]);
    if (first < i) {
      dealings[i] = dealings[first];
    } else {
      dealings[i].edges = telling[i].best_first();
    }
  }
  const auto share = fair_share(dealings, most_of_an_alert, payments_of_alerts);
  for (auto& own : dealings) own.edges.resize(std::min(own.edges.size(), share));
  return dealings;
}

ShownPatterns patterns_to_show(const GraphView& graph, const PatternsView& patterns,
                               std::span<const Alert> alerts) {
  const auto places = places_of(alerts, graph.nodes);
  ShownPatterns shown{{}, std::vector<std::vector<Index>>(alerts.size())};
  std::vector<bool> named(patterns.size());
  const auto attach = [&](std::int32_t account, Index pattern) {
    auto& own = shown.of_alert[places[account]];
    if (own.size() == 2 || std::ranges::count(own, pattern) > 0) return;
    own.push_back(pattern);
    named[pattern] = true;
  };
  for (const auto& [account, pattern] : patterns.main_memberships(graph)) {
    if (places[account] >= 0) attach(account, pattern);
  }

  for (Index pattern = 0; pattern < patterns.size(); ++pattern) {
    const auto accounts = patterns.accounts_of(pattern, graph);
    const auto case_of = [&](std::int32_t account) {
      return places[account] < 0 ? NAN : alerts[places[account]].case_number;
    };
    if (std::ranges::all_of(accounts,
                            [&](auto other) { return case_of(other) == case_of(accounts[0]); })) {
      for (const auto account : accounts) attach(account, pattern);
    }
    const bool among_best = pattern < best_of_a_kind ||
                            patterns.kind[pattern - best_of_a_kind] != patterns.kind[pattern];
    if (!named[pattern] && !among_best) continue;
    const auto edges = patterns.edges_of(pattern);
    shown.patterns.push_back(
        {pattern,
         std::ssize(accounts),
         std::ranges::count_if(accounts, [&](auto account) { return places[account] >= 0; }),
         {edges.begin(), edges.end()}});
  }
  const auto half = Index(fair_share(shown.patterns, most_of_a_pattern, payments_of_patterns) / 2);
  for (auto& pattern : shown.patterns) {
    auto& edges = pattern.edges;
    if (std::ssize(edges) > 2 * half) edges.erase(edges.begin() + half, edges.end() - half);
  }
  return shown;
}

Sketch sketch_of(const Arrays& subgraphs, Index row) {
  const auto node_start = subgraphs.vector<Index>("node_start");
  const auto edge_start = subgraphs.vector<Index>("edge_start");
  const auto source = subgraphs.vector<std::int32_t>("source");
  const auto target = subgraphs.vector<std::int32_t>("target");
  const auto kinds = subgraphs.optional<std::int32_t>("node_label");
  Sketch sketch{node_start[row + 1] - node_start[row], edge_start[row + 1] - edge_start[row]};

  std::map<Index, Index> places;
  const auto place_of = [&](Index node) {
    const auto [found, is_new] = places.emplace(node, sketch.drawn);
    if (is_new && !kinds.empty()) sketch.kinds.push_back(kinds[node_start[row] + node]);
    sketch.drawn += Index(is_new);
    return found->second;
  };
  for (Index e = edge_start[row]; e < edge_start[row + 1]; ++e) {
    const auto fresh = Index(!places.contains(source[e])) + Index(!places.contains(target[e]));
    if (sketch.drawn + fresh > most_drawn_nodes) continue;
    if (sketch.links.size() == most_drawn_links) return sketch;
    const Index from = place_of(source[e]);
    sketch.links.emplace_back(from, place_of(target[e]));
  }
  for (Index node = 0; node < sketch.nodes && sketch.drawn < most_drawn_nodes; ++node) {
    place_of(node);
  }
  return sketch;
}

}  // namespace graphad::report
