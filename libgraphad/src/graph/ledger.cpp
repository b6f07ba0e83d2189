#include "graph/ledger.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/huge_pages.hpp"
#include "support/statistics.hpp"
#include "support/time_bulk.hpp"

namespace graphad {
namespace {

// Payments are first dealt to shelves of neighbouring accounts, and each shelf is then sorted in
// cache. Writing each payment straight to its account would miss the cache every time.
constexpr int shelf_bits = 8;
constexpr Index shelf_accounts = Index(1) << shelf_bits;
constexpr Index dealers = 16;

Payment payment_at(const GraphView& graph, Index edge, std::int32_t other) {
  const Payment payment{other, std::uint32_t(edge), graph.time.empty() ? 0 : graph.time[edge],
                        std::abs(graph.weight_of(edge))};
  if (!std::isfinite(payment.time) || !std::isfinite(payment.amount)) {
    throw Error("bad_payment", "the time or amount of edge " + std::to_string(edge + 1) +
                                   " is not a finite number");
  }
  return payment;
}

/// Orders a shelf by account and then by time, and writes where each account begins.
void sort_shelf(std::span<Payment> shelf, const std::uint8_t* account, std::uint32_t offset,
                std::span<std::uint32_t> start, std::vector<Payment>& scratch) {
  std::array<std::uint32_t, shelf_accounts + 1> next{};
  for (std::size_t i = 0; i < shelf.size(); ++i) ++next[account[i] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t a = 0; a < start.size(); ++a) start[a] = offset + next[a];

  scratch.assign(shelf.begin(), shelf.end());
  for (std::size_t i = 0; i < shelf.size(); ++i) shelf[next[account[i]]++] = scratch[i];

  const auto earlier = [](const Payment& a, const Payment& b) {
    return a.time < b.time || (a.time == b.time && a.edge < b.edge);
  };
  for (std::size_t a = 0; a < start.size(); ++a) {
    const std::span own(shelf.begin() + (start[a] - offset), shelf.begin() + next[a]);
    if (!std::ranges::is_sorted(own, earlier)) std::ranges::sort(own, earlier);
  }
}

}  // namespace

Ledger::Side::Side(const GraphView& graph, Index accounts, std::span<const std::int32_t> owner,
                   std::span<const std::int32_t> other, const Workers& workers)
    : start(accounts + 1) {
  if (graph.edges() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("too_many_edges", "at most 4,294,967,295 payments are supported; split the file");
  }
  const Index shelves = block_count(accounts, shelf_accounts);
  const Index share = graph.edges() / dealers + 1;

  const auto is_entered = [&](Index e) { return owner[e] != other[e] && owner[e] < accounts; };
  std::vector<std::uint32_t> next(dealers * shelves);
  workers.for_blocks(graph.edges(), share, [&](Block block) {
    auto* count = next.data() + block.index * shelves;
    for (Index e = block.begin; e < block.end; ++e) {
      if (is_entered(e)) ++count[owner[e] >> shelf_bits];
    }
  });
  std::vector<std::uint32_t> shelf_start(shelves + 1);
  std::uint32_t total = 0;
  for (Index s = 0; s < shelves; ++s) {
    for (Index d = 0; d < dealers; ++d) total += std::exchange(next[d * shelves + s], total);
    shelf_start[s + 1] = total;
  }

  items = std::make_unique_for_overwrite<Payment[]>(total);
  const std::span all(items.get(), total);
  prefer_huge_pages(all);
  std::vector<std::uint8_t> account(total);
  workers.for_blocks(graph.edges(), share, [&](Block block) {
    auto* place = next.data() + block.index * shelves;
    for (Index e = block.begin; e < block.end; ++e) {
      if (!is_entered(e)) continue;
      const auto at = place[owner[e] >> shelf_bits]++;
      all[at] = payment_at(graph, e, other[e]);
      account[at] = std::uint8_t(owner[e] % shelf_accounts);
    }
  });

  std::vector<std::vector<Payment>> scratch(workers.threads);
  workers.for_blocks(accounts, shelf_accounts, [&](Block block) {
    const auto first = shelf_start[block.index];
    sort_shelf(all.subspan(first, shelf_start[block.index + 1] - first), account.data() + first,
               first, std::span(start).subspan(block.begin, block.end - block.begin),
               scratch[block.worker]);
  });
  start.back() = total;
}

Ledger::Ledger(const GraphView& graph, Index accounts, const Workers& workers)
    : out_(graph, accounts, graph.source, graph.target, workers),
      in_(graph, accounts, graph.target, graph.source, workers) {}

double time_span(const GraphView& graph) {
  const auto edges = Index(graph.time.size());
  if (edges == 0) return 0;
  std::vector<double> sample(std::min<Index>(edges, 65536));
  for (Index i = 0; i < std::ssize(sample); ++i) {
    sample[i] = graph.time[i * edges / std::ssize(sample)];
  }
  // A few far-off dates fall outside the percentiles anyway.
  const auto bulk = bulk_of_times(graph.time, graph.dated);
  const auto is_far_off = [&](double time) { return !bulk.holds(time); };
  const auto percentiles = [&] {
    return std::pair(quantile(sample, 0.01), quantile(sample, 0.99));
  };
  auto period = percentiles();
  if (is_far_off(period.first) || is_far_off(period.second)) {
    std::erase_if(sample, is_far_off);
    period = percentiles();
  }
  if (period.first == period.second) {
    for (const double time : graph.time) {
      if (bulk.holds(time)) period = {std::min(period.first, time), std::max(period.second, time)};
    }
  }
  const double span = period.second - period.first;
  return std::min(span, std::numeric_limits<double>::max());
}

}  // namespace graphad
