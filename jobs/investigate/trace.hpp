// Follows money from account to account, in time order.
#pragma once

#include <graphad/context.hpp>
#include <limits>

#include "formats/report/payment_index.hpp"

namespace graphad {

/// An account with more counterparties than this is a hub: money that reaches it is lost in the
/// crowd. Fans in schemes have a few dozen; shops and employers have hundreds.
constexpr Index hub_counterparties = 100;

constexpr Index usual_hops = 6;
constexpr Index most_hops = 100;

struct TraceOptions {
  static constexpr std::int32_t none = -1;

  std::int32_t account = none;  ///< Follows all that it paid; or, going back, all that it received.
  std::int32_t payment = none;  ///< In place of an account: follows this payment alone.
  std::int32_t to = none;       ///< Keeps to the routes that end at this account.
  bool back = false;            ///< Asks where the money came from, with time running backwards.
  int hops = 1;
  double window = HUGE_VAL;  ///< The longest that money may rest in one account.
  /// The most payments to list. The search for routes looks at twenty times as many.
  Index limit = std::numeric_limits<std::int32_t>::max();
};

struct TracedPayment {
  std::int32_t payment = 0;
  int hop = 0;         ///< From 1.
  double carried = 0;  ///< The part of its amount that is traced money.

  bool operator==(const TracedPayment&) const = default;
};

struct Trace {
  std::vector<TracedPayment> payments{};  ///< By hop, and then in the order of following.
  std::vector<std::int32_t> hubs{};       ///< Where it stopped, in ascending order.
  Index at_last_hop = 0;   ///< Payments that only the limit on hops kept from going on.
  bool cut_short = false;  ///< By `limit`.
};

/// The rule is "traced money leaves first". Payments are taken in time order, and at one time the
/// first in the input whose payer holds traced money. Each carries as much of that money as its
/// amount allows, oldest receipts first, so no unit is counted twice on one hop. Its hop is one
/// more than the least among the receipts that it draws on. Money stops at a hub, at the outside,
/// and back at the start. Amounts count without their sign, and payments to oneself are passed
/// over.
///
/// With `to`, only payments on a route of at most `hops` take part. All of them are listed, each
/// with its least place in a route, and one carries 0 if earlier ones have taken the money.
/// Costs time in the payments of the accounts that it reaches; `to` also takes 3 bytes a payment.
[[nodiscard]] Trace trace_money(const PaymentIndex& index, const TraceOptions& options);

/// What a reader must know about where a trace ended. `ids` are those of the accounts.
[[nodiscard]] std::vector<Warning> remarks_on(const Trace& trace, const TraceOptions& options,
                                              TextView ids);

}  // namespace graphad
