// Payments by account, in time order: what features and pattern searches walk.
#pragma once

#include <graphad/views.hpp>
#include <memory>

#include "support/parallel.hpp"

namespace graphad {

/// A payment as one of its two accounts sees it.
struct Payment {
  std::int32_t other;  ///< The account at the far end.
  std::uint32_t edge;  ///< Its position among the graph's edges.
  double time;         ///< 0 if the graph has no times.
  double amount;       ///< Its size, without the sign; 1 if the graph has no amounts.
};
using Payments = std::span<const Payment>;

/// Each account's payments out and in, by time and then by position. Self-payments are left out.
/// An edge of an undirected graph goes from its source to its target, like any other.
/// Takes 48 bytes a payment, and linear time if the edges are already in time order.
class Ledger {
 public:
  /// Throws Error for a time or an amount that is not finite, or for 2^32 edges or more.
  Ledger(const GraphView& graph, const Workers& workers) : Ledger(graph, graph.nodes, workers) {}
  /// Of the first `accounts` nodes only.
  Ledger(const GraphView& graph, Index accounts, const Workers& workers);

  [[nodiscard]] Index accounts() const { return Index(out_.start.size()) - 1; }
  [[nodiscard]] Index payments() const { return out_.start.back(); }
  [[nodiscard]] Payments out(Index account) const { return out_.of(account); }
  [[nodiscard]] Payments in(Index account) const { return in_.of(account); }

 private:
  struct Side {
    Side(const GraphView& graph, Index accounts, std::span<const std::int32_t> owner,
         std::span<const std::int32_t> other, const Workers& workers);
    [[nodiscard]] Payments of(Index account) const {
      return {items.get() + start[account], items.get() + start[account + 1]};
    }
    std::vector<std::uint32_t> start;
    std::unique_ptr<Payment[]> items;
  };
  Side out_;
  Side in_;
};

/// Those of an account's payments with first <= time <= last. Logarithmic.
[[nodiscard]] inline Payments between(Payments payments, double first, double last) {
  const auto begin = std::ranges::lower_bound(payments, first, {}, &Payment::time);
  return {begin, std::ranges::upper_bound(begin, payments.end(), last, {}, &Payment::time)};
}

/// The range of time from the 1st to the 99th percentile, or the whole range where that is empty;
/// 0 without times. Far-off dates (bulk_of_times) cannot stretch it, even if they are many. From at
/// most 65,536 evenly spaced edges.
[[nodiscard]] double time_span(const GraphView& graph);

/// How long a scheme may take unless the user says: a quarter of the span.
[[nodiscard]] inline double default_window(const GraphView& graph) { return time_span(graph) / 4; }

}  // namespace graphad
