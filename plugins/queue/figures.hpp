// What is measured about an account's money, how much each figure counts, and what it is called.
#pragma once

#include <array>
#include <graphad/plugin.hpp>

#include "support/matrix.hpp"

namespace graphad::queue {

/// A figure of money going out is followed by its twin for money coming in.
enum Figure : std::uint8_t {
  payments_out,
  payments_in,
  payees,
  payers,
  sent,
  received,
  one_off,
  fan_out,
  fan_in,
  new_money,
  relay,
  chain,
  route,
  round_trip,
  under_limit,
  spell,
  short_life,
  rare_kind,
  outside_share,
  odd_profile,
  many_keys,
  shared_keys,
  new_account,
  figure_count,
};

/// The figures from `new_money` on are the views that the score adds up. From `odd_profile` on they
/// tell of the customer and not of payments, and from `many_keys` on they put its identity in
/// doubt.
inline constexpr int first_view = new_money;
inline constexpr int first_customer_view = odd_profile;
inline constexpr int first_identity_view = many_keys;

/// The table of review_queue's views has the figures, and then these.
inline constexpr int unusual_shape = figure_count;
inline constexpr int knit_shape = figure_count + 1;
inline constexpr int view_count = figure_count + 2;

/// More than a reason shows, since several causes may tell of the same payments.
inline constexpr Index causes_kept = 6;

struct FigureEntry {
  const char* name;
  /// 1 for a typology in itself, and half for a circumstance that many honest accounts share.
  /// Weights fitted on three institutions did worse than these on the fourth.
  double weight;
  const char* phrase;
};

// clang-format off
inline constexpr std::array<FigureEntry, figure_count> figures{{
  {"payments_out", 0, "made {value} payment{s} (typical: {typical})"},
  {"payments_in", 0, "received {value} payment{s} (typical: {typical})"},
  {"payees", 0, "paid {value} account{s} (typical: {typical})"},
  {"payers", 0, "paid by {value} account{s} (typical: {typical})"},
  {"sent", 0, "sent {value} in all (typical: {typical})"},
  {"received", 0, "received {value} in all (typical: {typical})"},
  {"one_off", 0, "its one-off payments weigh {value} (typical: {typical})"},
  {"fan_out", 0, "paid many new accounts at once (strength {value}, typical: {typical})"},
  {"fan_in", 0, "paid by many new accounts at once (strength {value}, typical: {typical})"},
  {"new_money", 1, "its new money is {value} times its routine money (typical: {typical})"},
  {"relay", 1, "passed on receipts almost whole (strength {value}, typical: {typical})"},
  {"chain", 1, "moved sums that were passed on twice running (strength {value}, typical: {typical})"},
  {"route", 1, "shares passed-on sums with one account again and again (strength {value}, typical: {typical})"},
  {"round_trip", 1, "on rings of payments of nearly one amount (strength {value}, typical: {typical})"},
  {"under_limit", 1, "several amounts lie just under one round limit (strength {value}, typical: {typical})"},
  {"spell", 0.5, "dealt with an account often, but only for a spell (strength {value}, typical: {typical})"},
  {"short_life", 0.5, "active for a short time only (strength {value}, typical: {typical})"},
  {"rare_kind", 0.5, "its money moves in rare kinds of payment (strength {value}, typical: {typical})"},
  {"outside_share", 0.5, "{value:percent} of its money came from or went outside (typical: {typical:percent})"},
  {"odd_profile", 0.5, "a number in its row of the table lies {value} deviations from the mean"},
  {"many_keys", 1, "has many cards, devices or other keys for its activity (strength {value}, typical: {typical})"},
  {"shared_keys", 0.5, "shares keys with {value} other holder{s} (typical: {typical})"},
  {"new_account", 0.5, "was opened lately (newness {value}, typical: {typical})"},
}};
// clang-format on

/// What a reason needs in order to cite the payments behind a view. -1 where there is none.
enum Witness : std::uint8_t {
  new_money_partner,  ///< An account; the outside is the one after the last.
  chain_partner,
  route_partner,
  spell_partner,
  limit_payment,  ///< One of those under the limit.
  odd_column,     ///< Of the table.
  best_relay,     ///< The first and last receipt, and then the first and last payment.
  second_relay = best_relay + 4,
  witness_count = second_relay + 4,
};

/// A value of type `money`.
struct MoneyView {
  ConstMatrix figure;
  MatrixView<const std::int32_t> witness;
  std::span<const double> obscurity;  ///< From 1 for a quiet account to 0 for the greatest hub.
  double unit;                        ///< The median payment; 0 without amounts.
  double spread;                      ///< log(90th / 10th percentile of the amounts).
  double burst;                       ///< The time that counts as "at once".

  [[nodiscard]] static MoneyView of(const Port& value) {
    return {value.matrix("figures", value.rows(), figure_count),
            value.matrix<std::int32_t>("witness", value.rows(), witness_count),
            value.vector("obscurity", value.rows()),
            value.scalar("whole.unit"),
            value.scalar("whole.spread"),
            value.scalar("whole.burst")};
  }
};

}  // namespace graphad::queue
