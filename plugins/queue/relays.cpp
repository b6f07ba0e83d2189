#include "plugins/queue/relays.hpp"

#include <numeric>

namespace graphad::queue {
namespace {

// Shaped on simulations of three institutions; halving or doubling any of these changed little.
constexpr Index relay_reach = 8;
constexpr double telling_chance = 0.02;
constexpr double widest_gap = 0.2;
constexpr double least_gap = 0.01;
constexpr double gain_penalty = 3;  // A relay keeps a cut, and seldom adds to the sum.

/// Keeps the partner with the greatest evidence.
struct Strongest {
  std::vector<double> evidence;
  MatrixView<double> figure;
  MatrixView<std::int32_t> witness;
  Figure view;
  Witness place;

  void add(std::int32_t account, std::int32_t partner, double more) {
    if (account >= figure.rows || !(more > 0)) return;
    figure(account, view) += more;
    if (more <= evidence[account]) return;
    evidence[account] = more;
    witness(account, place) = partner;
  }
};

}  // namespace

inline double RelayFinder::odds_of(double came, double left, double delay, double tries) const {
  // Odds of 1 or less are no match. The gap is at least |came - left| over the larger, so one test,
  // which seldom passes, spares nearly all logarithms and wrong guesses of a branch.
  const double wait = delay + background_.clock.tick();
  const double larger = std::max(came, left);
  const double apart = std::abs(came - left);
  const double beyond_chance =
      wait * tries * (apart + least_gap * larger) - telling_chance * larger;
  if (std::max(beyond_chance, apart - widest_gap * larger) >= 0) return 0;
  const double kept = std::log(came / left);
  const double gap = kept >= 0 ? kept : -gain_penalty * kept;
  if (gap >= widest_gap) return 0;
  return telling_chance / (wait * (gap + least_gap)) / tries;
}

double RelayFinder::receipts_like(double amount, const Statement& in) {
  if (sorted_receipts_.empty()) {
    for (const auto& line : in.lines) sorted_receipts_.push_back(line.amount);
    std::ranges::sort(sorted_receipts_);
  }
  constexpr double half_width = 1.6487;  // A range of 1 in log amount.
  const auto count = std::ranges::lower_bound(sorted_receipts_, amount * half_width) -
                     std::ranges::lower_bound(sorted_receipts_, amount / half_width);
  return std::max(double(count), 1.0);
}

void RelayFinder::match_payments(const Statement& out, const Statement& in) {
  const auto receipts = std::ssize(in.lines);
  Index before = 0;
  for (Index p = 0; p < std::ssize(out.lines); ++p) {
    const auto& payment = out.lines[p];
    while (before < receipts && in.lines[before].time <= payment.time) ++before;
    Match best;
    double gathered = 0;
    for (Index r = before - 1; r >= std::max<Index>(before - relay_reach, 0); --r) {
      const auto& receipt = in.lines[r];
      const double delay = payment.clock - receipt.clock;
      double odds = odds_of(receipt.amount, payment.amount, delay, 1);
      if (odds > best.odds && odds > receipt_odds_[r]) odds /= receipts_like(payment.amount, in);
      if (odds > best.odds && odds > receipt_odds_[r]) best = {odds, r, r, p, p};
      gathered += receipt.amount;
      if (r == before - 1) continue;
      odds = odds_of(gathered, payment.amount, delay, double(receipts));
      if (odds > best.odds) best = {odds, r, before - 1, p, p};
    }
    of_payment_[p] = best;
    for (Index r = best.first_receipt; r >= 0 && r <= best.last_receipt; ++r) {
      receipt_odds_[r] = std::max(receipt_odds_[r], best.odds);
    }
  }
}

void RelayFinder::match_splits(const Statement& out, const Statement& in) {
  const auto payments = std::ssize(out.lines);
  Index first = 0;
  for (Index r = 0; r < std::ssize(in.lines); ++r) {
    const auto& receipt = in.lines[r];
    while (first < payments && out.lines[first].time < receipt.time) ++first;
    Match best{receipt_odds_[r]};
    double spent = 0;
    for (Index p = first; p < std::min(payments, first + relay_reach); ++p) {
      spent += out.lines[p].amount;
      if (p == first) continue;
      const double delay = out.lines[p].clock - receipt.clock;
      const double odds = odds_of(receipt.amount, spent, delay, double(payments));
      if (odds > best.odds) best = {odds, r, r, first, p};
    }
    receipt_odds_[r] = best.odds;
    for (Index p = best.first_payment; p >= 0 && p <= best.last_payment; ++p) {
      auto part = best;
      part.odds = std::pow(best.odds, out.lines[p].amount / receipt.amount);
      if (part.odds > of_payment_[p].odds) of_payment_[p] = part;
    }
  }
}

double RelayFinder::evidence_of(double odds, const Line& line, const Pair& pair) const {
  // The likelihood ratio if one payment in three is a relay.
  return std::log((2 + odds) / 3) * std::sqrt(background_.size_of(line.amount)) * pair.novelty() *
         pair.partner.obscurity / line.repeats;
}

double RelayFinder::measure(std::int32_t account, const Statement& out, const Statement& in,
                            std::span<std::int32_t> witness, std::vector<RelayMessage>& messages) {
  if (out.lines.empty() || in.lines.empty()) return 0;
  of_payment_.resize(out.lines.size());
  receipt_odds_.assign(in.lines.size(), 1);
  sorted_receipts_.clear();
  match_payments(out, in);
  match_splits(out, in);

  const double obscurity = background_.partners[account].obscurity;
  for (std::size_t r = 0; r < in.lines.size(); ++r) {
    if (receipt_odds_[r] <= 1) continue;
    const auto& line = in.lines[r];
    const auto& pair = in.pairs[line.pair];
    messages.push_back({line.other, account, line.edge,
                        float(obscurity * evidence_of(receipt_odds_[r], line, pair)),
                        float(pair.payments)});
  }
  double total = 0;
  std::array<std::pair<double, const Match*>, 2> best{};
  double strongest = 0;
  for (std::size_t p = 0; p < out.lines.size(); ++p) {
    const auto& match = of_payment_[p];
    if (match.odds <= 1) continue;
    const auto& line = out.lines[p];
    const auto& pair = out.pairs[line.pair];
    double evidence = evidence_of(match.odds, line, pair);
    messages.push_back(
        {account, line.other, line.edge, float(obscurity * evidence), float(pair.payments)});
    const auto& origin = in.pairs[in.lines[match.first_receipt].pair];
    evidence *= origin.novelty() * origin.partner.obscurity;
    total += evidence;
    strongest = std::max(strongest, evidence);

    // The two that a reason cites share no receipt.
    const auto overlaps = [&](const Match* kept) {
      return kept != nullptr && kept->first_receipt <= match.last_receipt &&
             match.first_receipt <= kept->last_receipt;
    };
    if (overlaps(best[0].second) && overlaps(best[1].second)) continue;
    auto& rival = best[overlaps(best[0].second) ? 0 : 1];
    if (evidence > rival.first) rival = {evidence, &match};
    if (best[1].first > best[0].first) std::swap(best[0], best[1]);
  }
  for (const int k : {0, 1}) {
    const auto* match = best[k].second;
    if (match == nullptr || best[k].first < best[0].first / 8) continue;  // Or it is chance.
    const std::array cited{in.lines[match->first_receipt].edge, in.lines[match->last_receipt].edge,
                           out.lines[match->first_payment].edge,
                           out.lines[match->last_payment].edge};
    std::ranges::copy(cited, &witness[k == 0 ? best_relay : second_relay]);
  }
  return (total - strongest) / std::sqrt(1 + double(out.lines.size()));
}

void read_relay_messages(std::span<const std::vector<RelayMessage>> messages, Index nodes,
                         MatrixView<double> figure, MatrixView<std::int32_t> witness) {
  // Both ends' messages are delivered to the payer.
  std::vector<Index> start(nodes + 2);
  for (const auto& batch : messages) {
    for (const auto& message : batch) ++start[message.source];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<RelayMessage> delivered(start.back());
  for (const auto& batch : messages) {
    for (const auto& message : batch) delivered[--start[message.source]] = message;
  }

  Strongest chains{std::vector<double>(figure.rows), figure, witness, chain, chain_partner};
  Strongest routes{std::vector<double>(figure.rows), figure, witness, route, route_partner};
  for (std::int32_t source = 0; source <= nodes; ++source) {
    const std::span inbox(delivered.begin() + start[source], delivered.begin() + start[source + 1]);
    std::ranges::sort(inbox, {},
                      [](const auto& one) { return std::pair(one.target, one.payment); });
    for (std::size_t next = 0; next < inbox.size();) {
      const auto first = inbox[next];
      double twice = 0;
      double total = 0;
      double strongest = 0;
      for (; next < inbox.size() && inbox[next].target == first.target; ++next) {
        float evidence = inbox[next].evidence;
        if (next + 1 < inbox.size() && inbox[next + 1].payment == inbox[next].payment) {
          twice += std::min(evidence, inbox[++next].evidence);
          evidence = std::max(evidence, inbox[next].evidence);
        }
        total += evidence;
        strongest = std::max(strongest, double(evidence));
      }
      const double again = (total - strongest) / std::sqrt(double(first.pair_payments));
      for (const auto& [account, partner] :
           {std::pair(source, first.target), std::pair(first.target, source)}) {
        chains.add(account, partner, twice);
        routes.add(account, partner, again);
      }
    }
  }
}

}  // namespace graphad::queue
