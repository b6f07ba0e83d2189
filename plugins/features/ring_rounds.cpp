// Rings across buckets. Each walk is the depth-first search of rings.cpp, with its stack in its
// luggage: it moves to the bucket that received the payment which it is to try next. So there is at
// most one walker for each payment, and it moves at most `most_steps` times. Buckets first
// tell each other which payments lead nowhere, and so spare it most journeys.
#include <utility>

#include "plugins/features/account_rounds.hpp"
#include "plugins/features/rings.hpp"

namespace graphad::features {
namespace {

/// A payment to be tried.
struct Lead {
  static constexpr std::int32_t none = -1;
  static constexpr std::int32_t dead_end = -2;  ///< It costs `place` steps, but no journey.

  std::int32_t bucket = none;  ///< Of its payee.
  std::int32_t from = 0;       ///< The bucket of its payer.
  std::int32_t place = 0;      ///< Among the edges that those two share, or of the one.
};

/// A payment on the walk so far.
struct Stage {
  AccountKey payee;
  Index position;
  double amount;
  double chances;  ///< Of the payee.
  Lead other;      ///< The payee's second way on, until it has been tried.
};

/// Its stages follow in a letter of their own.
struct Walker {
  AccountKey home;
  double start;
  Lead next;
  std::int16_t steps;
  std::int16_t stages;
};

/// What each account on a ring is told.
struct RingNotice {
  AccountKey account;
  Passage passage;
  std::size_t hops;
  std::array<Index, most_hops> positions;
};

/// What the payee's bucket tells the payer's of a payment: its ways on.
struct Outlook {
  float earliest;  ///< Of their times, on the ring clock.
  std::int32_t count;
};

/// What a bucket keeps of each payment.
struct RingLink {
  Onward onward;  ///< If the payee is here.
  AccountKey payee;
  float time;
  std::int32_t place;  ///< As in a Lead.
  Outlook outlook;
};

constexpr Index first_walking_round = measuring_round + 1;

class RingSearch {
 public:
  RingSearch(const Call& call, const Round& round, const RingClock& clock)
      : round_(round),
        bucket_(round.bucket),
        of_edge_(call.input("graph").optional<std::int32_t>("payment")),
        clock_(clock),
        links_(round.kept<RingLink>("ring_links", first_walking_round)),
        chances_(round.kept<double>("ring_chances", measuring_round)) {}

  /// Goes on from a payment that this bucket received, until the walk ends or leaves.
  void walk(Walker walker, std::span<const Stage> stages, std::int32_t edge) {
    path_.assign(stages.begin(), stages.end());
    const float deadline = Hop{.time = clock_(walker.start)}.deadline();
    for (Lead lead{bucket_.index};; lead = next_) {
      if (lead.bucket >= 0 && lead.bucket != bucket_.index) return send(walker, lead);
      walker.steps = std::int16_t(walker.steps + (lead.bucket == Lead::dead_end ? lead.place : 1));
      if (walker.steps > most_steps) {
        ++cut_short_;
        return;
      }
      next_ = {};
      if (lead.bucket != Lead::dead_end) {
        if (visit(walker, edge >= 0 ? std::exchange(edge, -1) : edge_of(lead), deadline)) return;
      }
      while (next_.bucket == Lead::none && !path_.empty()) {
        next_ = std::exchange(path_.back().other, {});
        if (next_.bucket == Lead::none) path_.pop_back();
      }
      if (next_.bucket == Lead::none) return;
    }
  }

  [[nodiscard]] std::int32_t edge_of(const Lead& lead) const {
    return lead.from == bucket_.index ? lead.place : bucket_.shared.of(lead.from)[lead.place];
  }

  /// Starts fetching what `walk` will first read; and then, `nearer`, what it will read next.
  [[gnu::always_inline]] void expect(std::int32_t edge, bool nearer) const {
    if (nearer) {
      for (const auto next : links_[edge].onward) {
        if (next != no_edge) __builtin_prefetch(&links_[next]);
      }
      return;
    }
    __builtin_prefetch(&links_[edge]);
    __builtin_prefetch(&bucket_.graph.target[edge]);
    __builtin_prefetch(&bucket_.position[edge]);
    if (!bucket_.graph.weight.empty()) __builtin_prefetch(&bucket_.graph.weight[edge]);
  }

  void post() && {
    double walkers = 0;
    for (const auto& some : walkers_) walkers += double(some.size());
    round_.add_to_total("walkers", walkers);
    // One bucket carries the earlier rounds' count on.
    round_.add_to_total("cut_short",
                        cut_short_ + (bucket_.index == 0 ? round_.total("cut_short") : 0));
    round_.post("walkers", std::move(walkers_));
    round_.post("stages", std::move(stages_));
    round_.post("rings", std::move(notices_));
  }

 private:
  [[nodiscard]] bool may_go_through(AccountKey payee) const {
    return path_.size() + 1 < most_hops &&
           std::ranges::find(path_, payee, &Stage::payee) == path_.end();
  }

  [[nodiscard]] Lead lead_to(const Walker& walker, std::uint32_t edge, float deadline) const {
    if (edge == no_edge) return {};
    const auto& link = links_[edge];
    if (link.time > deadline) return {Lead::dead_end, 0, 1};
    if (link.payee != walker.home) {
      if (!may_go_through(link.payee)) return {Lead::dead_end, 0, 1};
      if (link.outlook.earliest > deadline) return {Lead::dead_end, 0, 1 + link.outlook.count};
    }
    return {bucket_of(link.payee), bucket_.index, link.place};
  }

  /// Whether the payment closes a ring. If it leads on instead, it joins the path.
  bool visit(const Walker& walker, std::int32_t edge, float deadline) {
    const auto& graph = bucket_.graph;
    const auto payee = links_[edge].payee;
    const auto onward = links_[edge].onward;
    path_.push_back({payee, bucket_.position[of_edge_.empty() ? edge : of_edge_[edge]],
                     std::abs(graph.weight_of(edge)), chances_[graph.target[edge]]});
    if (payee != walker.home) {
      next_ = lead_to(walker, onward[0], deadline);
      path_.back().other = lead_to(walker, onward[1], deadline);
      return false;
    }
    const bool first = std::ranges::min_element(path_, {}, &Stage::position) == path_.begin();
    if (!is_ring(path_.size(), walker.start, graph.time[edge], clock_.window, first)) return false;
    tell_of_ring();
    return true;
  }

  void tell_of_ring() {
    RingFigures figures;
    RingNotice notice{.hops = path_.size()};
    for (std::size_t hop = 0; hop < path_.size(); ++hop) {
      figures.add(path_[hop].amount, path_[hop].chances);
      notice.positions[hop] = path_[hop].position;
    }
    notice.passage = {.matched = figures.matched,
                      .amount = figures.smallest,
                      .surprise = figures.surprise(round_.total("payments"))};
    for (const auto& stage : path_) {
      notice.account = stage.payee;
      notices_[bucket_of(stage.payee)].push_back(notice);
    }
  }

  void send(Walker walker, const Lead& lead) {
    walker.next = lead;
    walker.stages = std::int16_t(path_.size());
    walkers_[lead.bucket].push_back(walker);
    stages_[lead.bucket].insert(stages_[lead.bucket].end(), path_.begin(), path_.end());
  }

  const Round& round_;
  const BucketView& bucket_;
  std::span<const std::int32_t> of_edge_;
  RingClock clock_;
  std::span<const RingLink> links_;
  std::span<const double> chances_;
  Outbox<Walker> walkers_ = round_.outbox<Walker>();
  Outbox<Stage> stages_ = round_.outbox<Stage>();
  Outbox<RingNotice> notices_ = round_.outbox<RingNotice>();
  std::vector<Stage> path_;
  Lead next_;
  double cut_short_ = 0;
};

/// Returns the edges from which a walk starts.
std::vector<std::int32_t> keep_ring_links(const Round& round, const RingClock& clock) {
  const auto& bucket = round.bucket;
  const auto& graph = bucket.graph;
  const auto onward = round.kept<Onward>("onward", measuring_round);
  const auto outlook = round.kept<Outlook>("outlook", measuring_round);
  const auto places = bucket.shared_places();
  std::vector<RingLink> links(graph.edges());
  std::vector<std::int32_t> starts;
  for (std::int32_t e = 0; e < graph.edges(); ++e) {
    const bool is_here = bucket.owns(graph.target[e]);
    links[e] = {onward[e], bucket.key[graph.target[e]], clock(graph.time[e]),
                is_here ? e : places[e], outlook[e]};
    if (is_here && graph.source[e] != graph.target[e] && outlook[e].count > 0) starts.push_back(e);
  }
  for (Index from = 0; from < bucket.buckets(); ++from) {
    const auto* told = round.letter<Outlook>("outlook", from).data();
    for (const auto e : bucket.shared.of(from)) {
      if (!bucket.owns(graph.target[e])) links[e].outlook = *told++;
    }
  }
  round.keep("ring_links", links);
  return starts;
}

RingClock ring_clock_of(const Call& call, double window) {
  return {call.input("graph").scalar("whole.first_edge_time"), window};
}

}  // namespace

void start_rings(const Call& call, const Round& round, const Ledger& ledger, double window) {
  const auto& bucket = round.bucket;
  const auto clock = ring_clock_of(call, window);
  std::vector<Hop> hops(bucket.graph.edges(), Hop{{no_edge, no_edge}});
  link_receipts(ledger, clock, hops, workers_of(call));
  std::vector<Onward> onward(hops.size());
  std::vector<Outlook> outlook(hops.size(), {HUGE_VALF, 0});
  for (std::size_t e = 0; e < hops.size(); ++e) {
    for (const auto next : onward[e] = hops[e].onward) {
      if (next != no_edge)
        outlook[e] = {std::min(outlook[e].earliest, clock(bucket.graph.time[next])),
                      outlook[e].count + 1};
    }
  }
  auto told = round.outbox<Outlook>();
  for (Index to = 0; to < bucket.buckets(); ++to) {
    for (const auto e : bucket.shared.of(to)) {
      if (bucket.owns(bucket.graph.target[e])) told[to].push_back(outlook[e]);
    }
  }
  round.post("outlook", std::move(told));
  round.keep("onward", onward);
  round.keep("outlook", outlook);
  std::vector<double> chances(ledger.accounts());
  for (Index i = 0; i < ledger.accounts(); ++i) chances[i] = chances_of(ledger, i);
  round.keep("ring_chances", chances);
}

void continue_rings(const Call& call, const Round& round, double window) {
  constexpr std::size_t ahead = 8;
  const auto& bucket = round.bucket;
  const auto clock = ring_clock_of(call, window);
  round.keep("rings", round.all_letters<RingNotice>("rings"));
  auto edges = round.number() == first_walking_round ? keep_ring_links(round, clock)
                                                     : std::vector<std::int32_t>();
  RingSearch search(call, round, clock);
  const auto expect_after = [&](std::size_t k) __attribute__((always_inline)) {
    if (k + 2 * ahead >= edges.size()) return;
    search.expect(edges[k + 2 * ahead], false);
    search.expect(edges[k + ahead], true);
  };
  for (std::size_t k = 0; k < edges.size(); ++k) {
    expect_after(k);
    search.walk(
        {.home = bucket.key[bucket.graph.source[edges[k]]], .start = bucket.graph.time[edges[k]]},
        {}, edges[k]);
  }
  for (Index from = 0; from < bucket.buckets(); ++from) {
    call.progress();
    const auto walkers = round.letter<Walker>("walkers", from);
    auto stages = round.letter<Stage>("stages", from);
    edges.clear();
    for (const auto& walker : walkers) edges.push_back(search.edge_of(walker.next));
    for (std::size_t k = 0; k < edges.size(); ++k) {
      expect_after(k);
      search.walk(walkers[k], stages.first(walkers[k].stages), edges[k]);
      stages = stages.subspan(walkers[k].stages);
    }
  }
  std::move(search).post();
}

void credit_rings(const Round& round, const Sheet& sheet, WritableArrays& output) {
  std::vector<const RingNotice*> notices;
  for (Index earlier = 0; earlier <= round.number(); ++earlier) {
    for (const auto& notice : round.kept<RingNotice>("rings", earlier)) notices.push_back(&notice);
  }
  std::ranges::sort(notices, {}, [](const auto* notice) { return notice->positions[0]; });
  std::vector<const RingNotice*> best(sheet.cells.rows);
  for (const auto* notice : notices) {
    auto passage = notice->passage;
    passage.account = round.bucket.row_of(notice->account);
    passage.record(sheet);
    auto& kept = best[passage.account];
    if (kept == nullptr || passage.tells_more_than(kept->passage)) kept = notice;
  }
  const auto ring_of = output.add_vector<std::int32_t>("ring.of", sheet.cells.rows);
  std::vector<Index> start{0}, positions;
  for (std::size_t row = 0; row < best.size(); ++row) {
    ring_of[row] = best[row] == nullptr ? -1 : std::int32_t(start.size() - 1);
    if (best[row] == nullptr) continue;
    std::copy_n(best[row]->positions.begin(), best[row]->hops, std::back_inserter(positions));
    start.push_back(std::ssize(positions));
  }
  output.put_vector("ring.start", start);
  output.put_vector("ring.edge", positions);
}

}  // namespace graphad::features
