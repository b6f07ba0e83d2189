#include "jobs/investigate/later_activity.hpp"

#include <cstring>
#include <map>

#include "host/elements.hpp"

namespace graphad {
namespace {

constexpr double pace_that_is_explained = 2;
/// A day or two is too short to show a pace, so it counts as this share of the earlier time.
constexpr double shortest_period = 0.1;

/// Whether the number and the sum of the later payments are within `times` those of the covered.
/// A small count often doubles by chance, so it may be two standard deviations of a Poisson's more.
bool keeps_pace(const PaymentIndex& index, PaymentIndex::List payments, double covered_until,
                double times) {
  struct {
    double count = 0, amount = 0;
  } covered, later;
  for (const auto payment : payments) {
    auto& part = index.time_of(payment) > covered_until ? later : covered;
    ++part.count;
    part.amount += index.size_of(payment);
  }
  const double expected = times * covered.count;
  return later.count <= expected + 2 * std::sqrt(expected) &&
         later.amount <= times * covered.amount;
}

void copy_kept(const Value& from, const std::string& name, std::span<const std::uint8_t> kept,
               Value& to) {
  const auto& array = *from.find(name);
  const auto size = element_size(array.type);
  auto* out = static_cast<char*>(to.allocate(name, array.type, std::ranges::count(kept, 1), 1));
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] == 0) continue;
    std::memcpy(out, static_cast<const char*>(array.data) + i * size, size);
    out += size;
  }
}

}  // namespace

double end_of_period(std::span<const double> times) {
  if (times.empty()) return NAN;
  std::vector<double> latest(1 + std::min<std::size_t>(times.size() / 1000, 100));
  // Most files are in time order, and from the end few times displace another.
  std::partial_sort_copy(times.rbegin(), times.rend(), latest.begin(), latest.end(),
                         std::greater{});
  return latest.back();
}

LaterActivity later_activity(const PaymentIndex& index, std::span<const Cleared> cleared) {
  const auto& payments = index.payments();
  const double first = std::ranges::min(payments.time);
  const double last = end_of_period(payments.time);
  LaterActivity activity{{}, {}, std::vector<std::uint8_t>(payments.size(), 1)};
  std::vector<std::int32_t> news;
  for (const auto& one : cleared) {
    const double before = one.seen_until - first;
    const double periods = before > 0 ? (last - one.seen_until) / before : 1;
    const double times = pace_that_is_explained * std::max(periods, shortest_period);
    if (keeps_pace(index, index.out(one.account), one.covered_until, times) &&
        keeps_pace(index, index.in(one.account), one.covered_until, times)) {
      continue;
    }
    struct Dealt {
      double covered = 0, later = 0;
      std::vector<std::int32_t> payments;
    };
    std::map<std::pair<std::int32_t, bool>, Dealt> by_counterparty;
    for (const bool is_paid : {true, false}) {
      for (const auto payment : is_paid ? index.out(one.account) : index.in(one.account)) {
        auto& dealt =
            by_counterparty[{(is_paid ? payments.target : payments.source)[payment], is_paid}];
        (index.time_of(payment) > one.covered_until ? dealt.later : dealt.covered) +=
            index.size_of(payment);
        dealt.payments.push_back(payment);
      }
    }
    const auto earlier_news = news.size();
    for (const auto& [counterparty, dealt] : by_counterparty) {
      if (dealt.later <= pace_that_is_explained * std::max(periods, 1.0) * dealt.covered) continue;
      std::ranges::copy_if(dealt.payments, std::back_inserter(news), [&](auto payment) {
        return index.time_of(payment) > one.covered_until;
      });
    }
    if (news.size() == earlier_news) continue;
    activity.with_news.push_back(one.account);
    auto weighed = std::vector(news.begin() + std::ptrdiff_t(earlier_news), news.end());
    for (const auto list : {index.out(one.account), index.in(one.account)}) {
      std::ranges::copy_if(list, std::back_inserter(weighed), [&](auto payment) {
        return index.time_of(payment) <= one.covered_until;
      });
    }
    if (!keeps_pace(index, weighed, one.covered_until, 1))
      activity.mostly_news.push_back(one.account);
    for (const auto& entry : by_counterparty) {
      for (const auto payment : entry.second.payments) activity.kept[payment] = 0;
    }
  }
  // What is news for one account stays, even if another's verdict explains it.
  for (const auto payment : news) activity.kept[payment] = 1;
  return activity;
}

Value with_payments(const Value& graph, std::span<const std::uint8_t> kept) {
  const auto payments = PaymentsView::of(graph, graph.row_count());
  std::vector<std::uint8_t> kept_edges(graph.graph().edges());
  for (Index edge = 0; edge < std::ssize(kept_edges); ++edge)
    kept_edges[edge] = kept[payments.payment_of_edge(edge)];

  Value fewer = graph;
  for (const auto& name : graph.names()) {
    if (name.starts_with("all.") || name.starts_with("column.") || name == "currency") {
      copy_kept(graph, name, kept, fewer);
    } else if (name == "source" || name == "target" || name == "weight" || name == "count" ||
               name == "time") {
      copy_kept(graph, name, kept_edges, fewer);
    }
  }
  if (payments.of_edge.empty()) return fewer;
  std::vector<std::int32_t> of_edge;
  std::int32_t position = 0;
  for (Index payment = 0; payment < payments.size(); ++payment) {
    if (kept[payment] == 0) continue;
    if (std::min(payments.source[payment], payments.target[payment]) != PaymentsView::outside)
      of_edge.push_back(position);
    ++position;
  }
  fewer.put_vector("payment", of_edge);
  return fewer;
}

}  // namespace graphad
