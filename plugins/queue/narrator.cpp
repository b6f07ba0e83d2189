#include "plugins/queue/narrator.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>

#include "support/wording.hpp"

namespace graphad::queue {
namespace {

template <class Test>
std::vector<Payment> those_of(Payments payments, const Test& test) {
  std::vector<Payment> some;
  std::ranges::copy_if(payments, std::back_inserter(some), test);
  return some;
}

double money_of(Payments payments) {
  double money = 0;
  for (const auto& payment : payments) money += payment.amount;
  return money;
}

/// From the payment at one position in the input to that at another; empty if either is missing.
Payments run_between(Payments payments, std::int32_t first, std::int32_t last) {
  const auto begin = std::ranges::find(payments, std::uint32_t(first), &Payment::edge);
  const auto end = std::ranges::find(begin, payments.end(), std::uint32_t(last), &Payment::edge);
  return end == payments.end() ? Payments() : Payments(begin, end + 1);
}

std::string plural_of(std::string_view kind) {
  return fmt::format("{}{}", kind, kind.ends_with("ss") ? "es" : kind.ends_with('s') ? "" : "s");
}

}  // namespace

MaybeClause Narrator::of_figure(Figure figure) const {
  switch (figure) {
    case payments_out:
    case payees:
    case sent:
      return of_side(0);
    case payments_in:
    case payers:
    case received:
      return of_side(1);
    case one_off:
    case new_money:
      return of_new_money();
    case fan_out:
    case fan_in:
      return of_fan(figure - fan_out);
    case relay:
      return of_relays("pass-through");
    case chain:
      if (auto clause = of_relays(witness(second_relay) < 0 ? "layering" : "pass-through"))
        return clause;
      return of_partner(witness(chain_partner), flow_typology("layering"),
                        ", in a chain of like sums");
    case route:
      if (witness(second_relay) >= 0) return of_relays("pass-through");
      return of_partner(witness(route_partner), flow_typology("layering"),
                        ", partly money that was only passing through");
    case under_limit:
      return of_limit();
    case spell:
      return of_partner(witness(spell_partner), "sudden dealings", "");
    case short_life:
      return of_life();
    case rare_kind:
      return of_rare_kind();
    case outside_share:
      return of_partner(std::int32_t(records_.ids.size()), "cash", "");
    case odd_profile:
      return of_profile();
    case many_keys:
      return of_many_keys();
    case shared_keys:
      return of_shared_keys();
    case new_account:
      if (records_.opened.empty() || std::isnan(records_.opened[account_])) return {};
      return Clause{"new account", "opened on " + date_in_words(records_.opened[account_], true)};
    case round_trip:  // Told by `of_ring`.
    case figure_count:
      break;
  }
  return {};
}

/// Money that passes through from many to few is a funnel.
const char* Narrator::flow_typology(const char* otherwise) const {
  const auto figure = records_.money.figure.row(account_);
  return figure[payers] >= std::max(6.0, 3 * figure[payees]) ? "funnel" : otherwise;
}

MaybeClause Narrator::of_relays(const char* typology) const {
  Clause clause{flow_typology(typology), ""};
  for (const int place : {best_relay, second_relay}) {
    const auto came = run_between(history_.sides[1], witness(place), witness(place + 1));
    const auto left = run_between(history_.sides[0], witness(place + 2), witness(place + 3));
    if (came.empty() || left.empty()) continue;
    if (clause.text.empty()) {
      clause.partner = left.front().other;
      clause.origin = came.size() == 1 ? came.front().other : -1;
    }
    const double delay = left.back().time - came.front().time;
    clause.text += fmt::format("{}{} and {} {}", clause.text.empty() ? "" : ", and likewise ",
                               moved_when(1, came), moved(0, left),
                               delay > 0 ? "within " + time_in_words(delay) : "at the same time");
  }
  return clause.text.empty() ? MaybeClause() : clause;
}

MaybeClause Narrator::of_partner(std::int32_t partner, const char* typology,
                                 std::string_view remark) const {
  std::string text;
  for (const int side : {1, 0}) {
    const auto some =
        those_of(history_.sides[side], [&](const Payment& one) { return one.other == partner; });
    if (!some.empty()) text.append(text.empty() ? "" : ", and ").append(moved_when(side, some));
  }
  if (text.empty()) return {};
  return Clause{typology, text.append(remark), partner};
}

MaybeClause Narrator::of_new_money() const {
  auto clause = of_partner(witness(new_money_partner), "unusual sum", "");
  if (!clause || records_.payments.currencies.size() > 1) return clause;
  const auto with_partner = [&](int side) {
    return those_of(history_.sides[side], [&](auto one) { return one.other == clause->partner; });
  };
  const int side = int(money_of(with_partner(1)) > money_of(with_partner(0)));
  const double usual = records_.typical(account_, sent + side);
  if (usual < money_of(with_partner(side))) {
    clause->text +=
        fmt::format(" (its peers typically {} {} in all)", side == 0 ? "send" : "receive",
                    money_in_words(usual, currency_of(with_partner(side).front().edge)));
  }
  return clause;
}

MaybeClause Narrator::of_limit() const {
  const auto& payments = records_.payments;
  const auto cited = witness(limit_payment);
  if (cited < 0 || cited >= payments.size()) return {};
  const int side = int(payments.target[cited] == account_);
  const double limit = limit_above(face_value(payments, cited));
  const auto face = [&](const Payment& one) { return face_value(payments, one.edge); };
  const auto under = those_of(history_.sides[side], [&](const Payment& one) {
    return limit_above(face(one)) == limit && currency_of(one.edge) == currency_of(cited);
  });
  if (under.size() < 2) return {};
  const auto [least, greatest] = std::ranges::minmax(under, {}, face);
  const auto below_limit = [&](const Payment& one) {
    // Cents are left out, but must not round an amount up to the limit.
    return figure_in_words(face(one) > limit - 1 && limit >= 100 ? limit - 1 : face(one));
  };
  auto text = fmt::format("{}, each of {} to {} and so just under {}", moved_when(side, under),
                          below_limit(least), below_limit(greatest),
                          money_in_words(limit, currency_of(cited)));
  // What became of deposits: the largest payment since they began, if it is larger than any.
  const auto later = between(history_.sides[0], under.front().time, HUGE_VAL);
  const auto largest = std::ranges::max_element(later, {}, &Payment::amount);
  if (side == 1 && largest != later.end() && largest->amount > greatest.amount) {
    text.append(", and ").append(moved_when(0, {largest, 1}));
  }
  return Clause{"structuring", text, under.front().other};
}

MaybeClause Narrator::of_fan(int side) const {
  const auto all = those_of(history_.sides[side],
                            [&](const Payment& one) { return one.other < records_.ids.size(); });
  std::unordered_map<std::int32_t, Index> present;
  Payments burst;
  std::size_t most = 2;
  for (auto newest = all.begin(), oldest = all.begin(); newest != all.end(); ++newest) {
    ++present[newest->other];
    for (; newest->time - oldest->time > records_.money.burst; ++oldest) {
      if (--present[oldest->other] == 0) present.erase(oldest->other);
    }
    if (present.size() <= most) continue;
    most = present.size();
    burst = {oldest, newest + 1};
  }
  if (burst.empty() || records_.payments.time.empty()) return {};
  const double length = burst.back().time - burst.front().time;
  auto text = fmt::format("{} {} accounts {}{}", side == 0 ? "paid" : "paid by",
                          figure_in_words(double(most)),
                          length > 0 ? "within " + time_in_words(length) : "at the same time",
                          when(burst.front().time, burst.back().time));
  if (!records_.payments.amount.empty()) text += fmt::format(", {} in all", sum_in_words(burst));
  return Clause{side == 0 ? "fan-out" : "funnel", text};
}

MaybeClause Narrator::of_side(int side) const {
  const auto& all = history_.sides[side];
  if (all.empty()) return {};
  auto text = moved_when(side, all);
  if (history_.has_own_transfers) text += ", besides own transfers";
  const double count = records_.typical(account_, payments_out + side);
  const bool priced = !records_.payments.amount.empty() && records_.payments.currencies.size() < 2;
  if (const double usual = records_.typical(account_, sent + side); priced) {
    text += fmt::format(" (its peers typically {} {} in all)", side == 0 ? "send" : "receive",
                        money_in_words(usual, currency_of(all.front().edge)));
  } else if (count < count_in(all)) {
    text += fmt::format(" (its peers typically have {})", figure_in_words(count));
  }
  const bool one_partner =
      std::ranges::count(all, all.front().other, &Payment::other) == std::ssize(all);
  return Clause{"unusual activity", text, one_partner ? all.front().other : -1};
}

MaybeClause Narrator::of_life() const {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  double count = 0;
  for (const auto& side : history_.sides) {
    if (side.empty()) continue;
    first = std::min(first, side.front().time);
    last = std::max(last, side.back().time);
    count += count_in(side);
  }
  const double span = records_.last_time - records_.first_time;
  if (count < 2 || !(last - first < span / 2)) return {};
  const bool opened_since = !records_.opened.empty() && records_.payments.dated &&
                            records_.opened[account_] >= records_.first_time;
  const bool woke = first - records_.first_time > span / 3;
  return Clause{
      opened_since ? "new account"
      : woke       ? "dormant"
                   : "short-lived",
      fmt::format("was active only {}, with {} payments{}",
                  period_in_words(first, last, records_.payments.dated), figure_in_words(count),
                  history_.has_own_transfers ? " besides own transfers" : "")};
}

MaybeClause Narrator::of_rare_kind() const {
  constexpr double rare = 0.05;
  const auto& columns = records_.payments.columns;
  std::map<std::tuple<int, std::size_t, std::int32_t>, double> weight;
  for (const int side : {0, 1}) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (records_.category_shares[c].empty()) continue;
      for (const auto& payment : history_.sides[side]) {
        const auto code = columns[c].codes[payment.edge];
        if (code < 0 || records_.category_shares[c][code] > rare) continue;
        weight[{side, c, code}] -= payment.amount * std::log(records_.category_shares[c][code]);
      }
    }
  }
  if (weight.empty()) return {};
  const auto [side, c, code] =
      std::ranges::max_element(weight, {}, [](const auto& one) { return one.second; })->first;
  const auto& column = columns[c];
  const auto some = those_of(history_.sides[side], [&, wanted = code](const Payment& one) {
    return column.codes[one.edge] == wanted;
  });
  return Clause{"rare payments",
                fmt::format("{}, and only {}% of all payments have {} {}", moved_when(side, some),
                            figure_in_words(100 * records_.category_shares[c][code]), column.name,
                            column.categories[code]),
                some.size() == 1 ? some.front().other : -1};
}

MaybeClause Narrator::of_profile() const {
  const auto column = witness(odd_column);
  if (column < 0 || column >= records_.table.raw.columns) return {};
  return Clause{"unusual profile",
                fmt::format("{} is {} (typical: {})", records_.table.columns[column],
                            figure_in_words(records_.table.raw(account_, column)),
                            figure_in_words(records_.typical_row[column]))};
}

MaybeClause Narrator::of_many_keys() const {
  const auto held = [&](const Holdings& kind) { return kind.keys_of(account_).size(); };
  const auto kind = std::ranges::max_element(records_.kinds, {}, held);
  if (kind == records_.kinds.end() || held(*kind) < 2) return {};
  const auto name = plural_of(kind->links().kind);
  return Clause{"many " + name,
                fmt::format("has {} {}", figure_in_words(double(held(*kind))), name)};
}

MaybeClause Narrator::of_shared_keys() const {
  constexpr std::size_t most_named = 3;
  MaybeClause clause;
  std::size_t most = 0;
  for (const auto& kind : records_.kinds) {
    for (const auto key : kind.keys_of(account_)) {
      std::vector<std::string_view> others;
      for (const auto other : kind.sharers_of(key)) {
        if (other == account_ || is_own_transfer(records_.owner, account_, other)) continue;
        others.push_back(records_.ids[other]);
      }
      if (others.size() <= most) continue;
      most = others.size();
      std::ranges::sort(others);
      auto text = fmt::format("shares {} {} with ", kind.links().kind, kind.links().keys[key]);
      for (std::size_t k = 0; k < std::min(most, most_named); ++k) {
        text.append(k == 0 ? "" : k + 1 == most ? " and " : ", ").append(others[k]);
      }
      if (most > most_named) text += fmt::format(" and {} more", most - most_named);
      clause = Clause{fmt::format("shared {}", kind.links().kind), text};
    }
  }
  return clause;
}

MaybeClause Narrator::of_ring(std::span<const Index> edges) const {
  const auto& graph = records_.graph;
  auto text = fmt::format("went round the ring {}", name_of(graph.source[edges.front()]));
  for (const auto edge : edges) text.append(" > ").append(name_of(graph.target[edge]));
  text += when(graph.time[edges.front()], graph.time[edges.back()]);
  if (graph.weight.empty()) return Clause{"round trip", "payments " + text};
  const auto least = records_.payments.payment_of_edge(std::ranges::min(edges, {}, [&](Index edge) {
    return records_.amounts.money(records_.payments, records_.payments.payment_of_edge(edge));
  }));
  constexpr double trifle = 0.05;  // Of the median payment.
  if (records_.amounts.money(records_.payments, least) < trifle * records_.money.unit) return {};
  const double amount = std::abs(records_.payments.amount_of(least));
  return Clause{"round trip",
                fmt::format("{} {}", money_in_words(amount, currency_of(least)), text)};
}

MaybeClause Narrator::of_known_case(std::int32_t known) const {
  if (is_own_transfer(records_.owner, account_, known)) {
    return Clause{"known case", "has the same owner as known case " + name_of(known)};
  }
  if (auto clause = of_partner(known, "known case", "")) {
    clause->text = fmt::format("linked to known case {}: {}", name_of(known), clause->text);
    return clause;
  }
  for (const auto& kind : records_.kinds) {
    for (const auto key : kind.keys_of(account_)) {
      if (!std::ranges::binary_search(kind.sharers_of(key), known)) continue;
      return Clause{fmt::format("shared {}", kind.links().kind),
                    fmt::format("shares {} {} with known case {}", kind.links().kind,
                                kind.links().keys[key], name_of(known))};
    }
  }
  return {};
}

}  // namespace graphad::queue
