// One account pays several, which each pay the same other account. Relays suggest the two ends;
// the ledger then gives every route between them.
#include <queue>

#include "plugins/patterns/relays.hpp"
#include "plugins/patterns/tally.hpp"

namespace graphad::patterns {
namespace {

constexpr Index fewest_middles = 2;
constexpr Index sinks_per_source = 8;
constexpr std::size_t busiest_end = 4096;  // Payments of a source or a sink around the suggestion.

/// A payment to a middle account, and the one that it made next to the sink.
struct Route {
  Payment scatter;
  Payment gather;
};

class ScatterGatherFinder {
 public:
  ScatterGatherFinder(const Search& search, Catch& found, const RelayTable& relays)
      : search_(search),
        found_(found),
        relays_(relays),
        middles_(search.ledger.accounts()),
        latest_(search.ledger.accounts(), -1) {}

  void visit(std::int32_t source) {
    const auto out = search_.ledger.out(source);
    if (std::ssize(out) < fewest_middles) return;
    list_leads(out);
    pick_sinks();
    for (const auto& sink : sinks_) complete(source, sink);
  }

 private:
  struct Lead {
    std::int32_t sink;
    std::int32_t middle;
    double time;
    auto operator<=>(const Lead&) const = default;
  };
  struct Sink {
    double surprise;
    std::int32_t account;
    double first, last;  // When the source paid the middles that suggest it.
  };

  void list_leads(Payments out) {
    for (const auto& payment : out) relays_.prefetch(payment.edge);
    for (const auto& payment : out) {
      __builtin_prefetch(relays_.after(payment.edge, payment.other).data());
    }
    leads_.clear();
    for (const auto& payment : out) {
      for (const auto& relay : relays_.after(payment.edge, payment.other)) {
        leads_.push_back({relay.other, payment.other, payment.time});
      }
    }
    std::ranges::sort(leads_);
  }

  /// Against how many of `routes` random payments would go to the sink.
  [[nodiscard]] double surprise(Index middles, Index routes, std::int32_t sink) const {
    const double share = double(search_.ledger.in(sink).size()) / double(search_.ledger.payments());
    return excess_surprise(double(middles), double(routes) * share);
  }

  void pick_sinks() {
    sinks_.clear();
    for (std::size_t begin = 0, end = 0; begin < leads_.size(); begin = end) {
      Sink sink{0, leads_[begin].sink, leads_[begin].time, leads_[begin].time};
      Index middles = 1;
      for (end = begin + 1; end < leads_.size() && leads_[end].sink == sink.account; ++end) {
        middles += Index(leads_[end].middle != leads_[end - 1].middle);
        sink.first = std::min(sink.first, leads_[end].time);
        sink.last = std::max(sink.last, leads_[end].time);
      }
      if (middles < fewest_middles) continue;
      sink.surprise = surprise(middles, std::ssize(leads_), sink.account);
      sinks_.push_back(sink);
    }
    if (std::ssize(sinks_) <= sinks_per_source) return;
    std::ranges::stable_sort(sinks_, std::greater{}, &Sink::surprise);
    sinks_.resize(sinks_per_source);
    found_.cut_short(Kind::scatter_gather);
  }

  /// Pairs each payment to the sink with the latest before it to its sender.
  void list_routes(Payments scatters, Payments gathers) {
    routes_.clear();
    std::int32_t seen = 0;
    for (const auto& gather : gathers) {
      for (; seen < std::ssize(scatters) && scatters[seen].time <= gather.time; ++seen) {
        latest_[scatters[seen].other] = seen;
      }
      if (const auto at = latest_[gather.other]; at >= 0) routes_.push_back({scatters[at], gather});
    }
    for (const auto& scatter : scatters.first(seen)) latest_[scatter.other] = -1;
  }

  /// The end of the window with most middles, and their number.
  std::pair<double, Index> fullest_window() {
    using Open = std::pair<double, std::int32_t>;
    std::priority_queue<Open, std::vector<Open>, std::greater<>> open;
    std::pair<double, Index> best{0, 0};
    for (const auto& [scatter, gather] : routes_) {
      open.emplace(scatter.time, scatter.other);
      middles_.add(scatter.other);
      for (; !open.empty() && open.top().first + search_.window < gather.time; open.pop()) {
        middles_.remove(open.top().second);
      }
      if (middles_.distinct() > best.second) best = {gather.time, middles_.distinct()};
    }
    for (; !open.empty(); open.pop()) middles_.remove(open.top().second);
    return best;
  }

  void complete(std::int32_t source, const Sink& sink) {
    const double first = sink.first - search_.window;
    const double last = sink.last + search_.window;
    const auto scatters = between(search_.ledger.out(source), first, last);
    const auto gathers = between(search_.ledger.in(sink.account), first, last);
    if (std::max(scatters.size(), gathers.size()) > busiest_end) {
      found_.cut_short(Kind::scatter_gather);
      return;
    }
    list_routes(scatters, gathers);
    const auto [end, middles] = fullest_window();
    if (middles < fewest_middles) return;

    // Where a bound has thinned the relays, each payment still stands for one route.
    const auto routes = std::max(std::ssize(leads_), std::ssize(scatters));
    Pattern pattern{Kind::scatter_gather, surprise(middles, routes, sink.account) -
                                              2 * search_.background.log_accounts()};
    for (const auto& [scatter, gather] : routes_) {
      if (gather.time > end || scatter.time + search_.window < end) continue;
      if (std::ssize(pattern.edges) == most_payments) {
        pattern.excerpt = true;
        found_.cut_short(Kind::scatter_gather);
        break;
      }
      pattern.edges.insert(pattern.edges.end(), {scatter.edge, gather.edge});
    }
    found_.offer(std::move(pattern));
  }

  const Search& search_;
  Catch& found_;
  const RelayTable& relays_;
  Tally middles_;
  std::vector<std::int32_t> latest_;  // By account; -1 between uses.
  std::vector<Lead> leads_;
  std::vector<Sink> sinks_;
  std::vector<Route> routes_;
};

}  // namespace

void find_scatter_gathers(const Search& search, const RelayTable& relays) {
  search.visit_accounts<ScatterGatherFinder>(relays);
}

}  // namespace graphad::patterns
