#include "jobs/investigate/trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

/// The payments with time running forwards or backwards, so that one search serves both ways.
class Heading {
 public:
  Heading(const PaymentIndex& index, bool back) : index_(index), back_(back) {}

  [[nodiscard]] Heading reversed() const { return {index_, !back_}; }
  [[nodiscard]] std::int32_t from(Index payment) const { return reversed().to(payment); }
  [[nodiscard]] std::int32_t to(Index payment) const {
    return (back_ ? index_.payments().source : index_.payments().target)[payment];
  }
  [[nodiscard]] double time(Index payment) const {
    return back_ ? -index_.time_of(payment) : index_.time_of(payment);
  }
  [[nodiscard]] std::pair<double, Index> order(Index payment) const {
    return {time(payment), back_ ? -payment : payment};
  }
  [[nodiscard]] bool moves_money(Index payment) const {
    return from(payment) != to(payment) && index_.size_of(payment) > 0;
  }

  /// The payments that leave an account are numbered from 0, in order.
  [[nodiscard]] Index exits(Index account) const { return std::ssize(list(account)); }
  [[nodiscard]] std::int32_t exit(Index account, Index place) const {
    return list(account)[back_ ? exits(account) - 1 - place : place];
  }
  [[nodiscard]] Index first_exit_from(Index account, double moment) const {
    const auto payments = list(account);
    const auto is_earlier = [&](auto payment) { return time(payment) < moment; };
    return back_ ? std::partition_point(payments.rbegin(), payments.rend(), is_earlier) -
                       payments.rbegin()
                 : std::ranges::partition_point(payments, is_earlier) - payments.begin();
  }

 private:
  [[nodiscard]] PaymentIndex::List list(Index account) const {
    return back_ ? index_.in(account) : index_.out(account);
  }

  const PaymentIndex& index_;
  bool back_;
};

/// Traced money that rests in one account.
class TracedBalance {
 public:
  void add(const TracedPayment& receipt, double expiry) {
    receipts_.push_back({receipt.carried, receipt.carried, expiry, receipt.hop});
  }
  bool holds_money_at(double time) {
    while (!receipts_.empty() && receipts_.front().expiry < time) receipts_.pop_front();
    return !receipts_.empty();
  }
  TracedPayment draw(std::int32_t payment, double amount) {
    int hop = receipts_.front().hop;
    double wanted = amount;
    double drawn = 0;
    while (wanted > 0 && !receipts_.empty()) {
      auto& oldest = receipts_.front();
      const double part = std::min(wanted, oldest.left);
      hop = std::min(hop, oldest.hop);
      drawn += part;
      wanted = without_dust(wanted - part, amount);
      oldest.left = without_dust(oldest.left - part, oldest.received);
      if (oldest.left <= 0) receipts_.pop_front();
    }
    return {payment, hop + 1, wanted > 0 ? without_dust(drawn) : amount};
  }

  Index next_exit = 0;
  bool is_queued = false;

 private:
  struct Receipt {
    double received, left, expiry;
    int hop;
  };
  std::deque<Receipt> receipts_;
};

class Tracer {
 public:
  Tracer(const PaymentIndex& index, const TraceOptions& options)
      : index_(index), options_(options), heading_(index, options.back) {}

  Trace run() && {
    if (options_.to == TraceOptions::none) {
      follow(options_.hops, [](auto) { return true; });
    } else {
      follow_routes();
    }
    std::ranges::stable_sort(trace_.payments, {}, &TracedPayment::hop);
    trace_.hubs.assign(hubs_met_.begin(), hubs_met_.end());
    return std::move(trace_);
  }

 private:
  /// A breadth-first search over payments in time order.
  struct RouteSearch {
    Heading heading;
    std::vector<std::int32_t> next;
    /// For each payment, the fewest hops that a route takes up to and with it; 0 if none is known.
    std::vector<std::uint8_t> hops_to;
    std::vector<std::int32_t> reached{};
    int hop = 0;

    [[nodiscard]] bool reaches(std::int32_t payment, int within) const {
      return hops_to[payment] != 0 && hops_to[payment] <= within;
    }
  };

  bool is_hub(std::int32_t account) {
    const auto out = index_.out(account);
    const auto in = index_.in(account);
    if (std::ssize(out) + std::ssize(in) <= hub_counterparties) return false;
    const auto [known, is_new] = is_hub_.emplace(account, false);
    if (!is_new) return known->second;
    const auto& payments = index_.payments();
    std::vector<std::int32_t> others{account, PaymentsView::outside};
    for (const auto& [list, other_end] : {std::pair(out, payments.target), {in, payments.source}}) {
      for (const auto payment : list) {
        if (std::ranges::count(others, other_end[payment]) == 0)
          others.push_back(other_end[payment]);
        if (std::ssize(others) - 2 > hub_counterparties) return known->second = true;
      }
    }
    return false;
  }

  [[nodiscard]] bool is_an_end(std::int32_t account) const {
    return account == PaymentsView::outside || account == options_.account ||
           account == options_.to;
  }

  [[nodiscard]] static std::vector<std::int32_t> exits_of(const Heading& heading, Index account) {
    std::vector<std::int32_t> exits(heading.exits(account));
    for (Index place = 0; place < std::ssize(exits); ++place)
      exits[place] = heading.exit(account, place);
    return exits;
  }

  [[nodiscard]] std::vector<std::int32_t> first_hop() const {
    if (options_.payment != TraceOptions::none) return {options_.payment};
    return exits_of(heading_, options_.account);
  }

  /// Applies the rule to the payments that `takes_part` admits.
  void follow(int hops, const std::function<bool(std::int32_t)>& takes_part) {
    // Holds the first hop, and the next exit of each account that has traced money.
    using Entry = std::tuple<std::pair<double, Index>, std::int32_t, bool>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> due;
    std::unordered_map<std::int32_t, TracedBalance> balances;
    const auto queue_next_exit = [&](std::int32_t account, TracedBalance& balance) {
      balance.is_queued = balance.next_exit < heading_.exits(account);
      if (!balance.is_queued) return;
      const auto payment = heading_.exit(account, balance.next_exit);
      due.emplace(heading_.order(payment), payment, false);
    };
    for (const auto payment : first_hop()) {
      if (takes_part(payment)) due.emplace(heading_.order(payment), payment, true);
    }

    while (!due.empty()) {
      const auto [order, payment, is_first] = due.top();
      due.pop();
      const double time = order.first;
      const bool counts = heading_.moves_money(payment) && takes_part(payment) &&
                          (is_first || payment != options_.payment);
      TracedPayment traced{payment, 1, index_.size_of(payment)};
      if (!is_first) {
        auto& balance = balances[heading_.from(payment)];
        balance.is_queued = false;
        if (!balance.holds_money_at(time)) continue;
        if (counts) traced = balance.draw(payment, traced.carried);
        ++balance.next_exit;
        if (balance.holds_money_at(time)) queue_next_exit(heading_.from(payment), balance);
      }
      if (!counts) continue;
      if (std::ssize(trace_.payments) == options_.limit) {
        trace_.cut_short = true;
        return;
      }
      trace_.payments.push_back(traced);

      const auto account = heading_.to(payment);
      if (is_an_end(account)) continue;
      if (is_hub(account)) {
        hubs_met_.insert(account);
        continue;
      }
      const Index place = heading_.first_exit_from(account, time);
      if (traced.hop == hops) {
        trace_.at_last_hop +=
            Index(place < heading_.exits(account) &&
                  heading_.time(heading_.exit(account, place)) <= time + options_.window);
        continue;
      }
      auto& balance = balances[account];
      balance.add(traced, time + options_.window);
      if (balance.is_queued) continue;
      balance.next_exit = std::max(balance.next_exit, place);
      queue_next_exit(account, balance);
    }
  }

  [[nodiscard]] RouteSearch search_from(const Heading& heading,
                                        std::vector<std::int32_t> payments) const {
    return {heading, std::move(payments), std::vector<std::uint8_t>(index_.payments().size())};
  }

  /// Takes one hop. With a search `from_other_end`, it keeps to what that can join up with.
  void advance(RouteSearch& search, const RouteSearch* from_other_end) {
    const auto& heading = search.heading;
    const int hops_left = options_.hops - search.hop++;
    std::vector<std::pair<std::int32_t, double>> arrivals;
    for (const auto payment : search.next) {
      if (from_other_end != nullptr && !from_other_end->reaches(payment, hops_left)) continue;
      if (search.hops_to[payment] != 0 || !heading.moves_money(payment)) continue;
      search.hops_to[payment] = std::uint8_t(search.hop);
      search.reached.push_back(payment);
      const auto account = heading.to(payment);
      if (hops_left == 1 || is_an_end(account)) continue;
      if (is_hub(account)) {
        hubs_met_.insert(account);
      } else {
        arrivals.emplace_back(account, heading.time(payment));
      }
    }
    search.next = exits_after(heading, std::move(arrivals));
  }

  /// Each once, however many arrivals it may follow.
  std::vector<std::int32_t> exits_after(const Heading& heading,
                                        std::vector<std::pair<std::int32_t, double>> arrivals) {
    std::ranges::sort(arrivals);
    std::vector<std::int32_t> exits;
    std::int32_t previous = PaymentsView::outside;
    Index place = 0;
    for (const auto& [account, time] : arrivals) {
      place = std::max(account == previous ? place : 0, heading.first_exit_from(account, time));
      previous = account;
      for (; place < heading.exits(account); ++place) {
        const auto payment = heading.exit(account, place);
        if (heading.time(payment) > time + options_.window) break;
        exits.push_back(payment);
      }
      if (std::ssize(exits) > 20 * options_.limit) {
        trace_.cut_short = true;
        break;
      }
    }
    return exits;
  }

  /// The searches from the two ends meet, which spares most of a large input. The one with less
  /// before it goes on, so a hub at one end is never fanned out.
  void follow_routes() {
    const int hops = options_.hops;
    const auto backwards = heading_.reversed();
    const auto last_hop = exits_of(backwards, options_.to);
    auto from_start = search_from(heading_, first_hop());
    auto from_end = search_from(backwards, last_hop);
    while (from_start.hop + from_end.hop < hops)
      advance(from_start.next.size() <= from_end.next.size() ? from_start : from_end, nullptr);
    while (from_start.hop < hops) advance(from_start, &from_end);
    auto on_routes = search_from(backwards, last_hop);
    while (on_routes.hop < hops) advance(on_routes, &from_start);

    follow(std::numeric_limits<int>::max(), [&](auto one) { return on_routes.reaches(one, hops); });
    std::map<std::pair<double, Index>, TracedPayment> listed;
    for (const auto payment : on_routes.reached)
      listed[heading_.order(payment)] = {payment, from_start.hops_to[payment], 0};
    for (const auto& traced : trace_.payments)
      listed[heading_.order(traced.payment)].carried = traced.carried;
    trace_.payments.clear();
    for (const auto& entry : listed) trace_.payments.push_back(entry.second);
    trace_.cut_short |= std::ssize(listed) > options_.limit;
    trace_.payments.resize(std::min(std::ssize(listed), options_.limit));
  }

  const PaymentIndex& index_;
  const TraceOptions& options_;
  Heading heading_;
  std::unordered_map<std::int32_t, bool> is_hub_;
  std::set<std::int32_t> hubs_met_;
  Trace trace_;
};

}  // namespace

Trace trace_money(const PaymentIndex& index, const TraceOptions& options) {
  return Tracer(index, options).run();
}

std::vector<Warning> remarks_on(const Trace& trace, const TraceOptions& options, TextView ids) {
  std::vector<Warning> remarks;
  if (trace.payments.empty() && options.to != TraceOptions::none) {
    remarks.push_back(
        {"trace_empty", fmt::format("no route of at most {} leads {} {} in time order",
                                    counted(options.hops, "hop"), options.back ? "from" : "to",
                                    in_quotes(ids[options.to]))});
  } else if (trace.payments.empty()) {
    remarks.push_back({"trace_empty", fmt::format("nothing was {}, so there is nothing to follow",
                                                  options.back ? "received" : "paid")});
  }
  if (!trace.hubs.empty()) {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const auto hub : std::span(trace.hubs).first(std::min(most_named, trace.hubs.size())))
      names.push_back(in_quotes(ids[hub]));
    remarks.push_back(
        {"trace_stopped_at_hubs",
         fmt::format(
             "stopped at {} with over {} counterparties: {}{}; to go on, trace from the hub",
             counted(std::ssize(trace.hubs), "hub"), hub_counterparties, fmt::join(names, ", "),
             trace.hubs.size() > most_named ? " and others" : "")});
  }
  if (trace.at_last_hop > 0) {
    remarks.push_back(
        {"trace_stopped_at_last_hop",
         fmt::format("stopped after {}, where the money of {} goes further",
                     counted(options.hops, "hop"), counted(trace.at_last_hop, "payment"))});
  }
  if (trace.cut_short) {
    remarks.push_back(
        {"trace_cut_short", fmt::format("cut short at {}; graphad trace lists them all",
                                        counted(std::ssize(trace.payments), "payment"))});
  }
  return remarks;
}

}  // namespace graphad
