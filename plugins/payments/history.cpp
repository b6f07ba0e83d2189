#include "plugins/payments/history.hpp"

#include <cmath>

namespace graphad::payments {
namespace {

constexpr std::uint32_t hop_bits = 15;
constexpr std::uint32_t most_hops = 8;

std::uint32_t upstream_name(Key account) { return std::uint32_t(account) & ~hop_bits; }
bool same_upstream(std::uint32_t a, std::uint32_t b) { return (a ^ b) <= hop_bits; }

/// Ends at 0, since arithmetic on denormal numbers is slow.
float faded(float sum, float factor) { return sum * factor < 1e-12F ? 0 : sum * factor; }
float fading(float halvings) { return std::exp2(-std::min(halvings, 80.0F)); }

template <class T, std::size_t Size>
void push_newest(std::array<T, Size>& items, T item) {
  std::shift_right(items.begin(), items.end(), 1);
  items[0] = item;
}

}  // namespace

History::History(const TimeScales& scales) : scales_(scales) {
  for (std::size_t h = 0; h < halvings_.size(); ++h) {
    halvings_[h] = float(1 / scales.half_lives()[h]);
  }
}

History::Account& History::account_at(Key key, double now, Account& blank) {
  if (key == outside) return blank = {};
  Account& account = accounts_.obtain(key, now);
  const auto elapsed = float(now - std::exchange(account.last, now));
  if (elapsed <= 0) return account;
  for (std::size_t h = 0; h < halvings_.size(); ++h) {
    const float factor = fading(elapsed * halvings_[h]);
    for (Flow* flow : {&account.out, &account.in}) {
      flow->count[h] = faded(flow->count[h], factor);
      flow->money[h] = faded(flow->money[h], factor);
      flow->new_partners[h] = faded(flow->new_partners[h], factor);
    }
  }
  account.age += elapsed;
  account.out.idle += elapsed;
  account.in.idle += elapsed;
  for (float& age : account.receipt_age) age += elapsed;
  return account;
}

FlowFigures History::read(const Flow& flow, float amount, float log_amount) const {
  if (flow.payments == 0) return {.idle = scales_.never()};
  // The prior scatter keeps a few equal amounts from making every other one extreme.
  constexpr float prior_scatter = 0.25F;
  const float above = log_amount - flow.log_mean;
  return {.count = flow.count,
          .money = {flow.money[0] / amount, flow.money[1] / amount, flow.money[2] / amount},
          .new_partners = flow.new_partners,
          .payments = flow.payments,
          .partners = flow.partners,
          .idle = std::min(flow.idle, scales_.never()),
          .amount_ratio = std::exp(above),
          .amount_z = above / std::sqrt((flow.log_scatter + prior_scatter) / flow.payments)};
}

PairFigures History::read(const Pair* pair, const Payment& payment) const {
  if (pair == nullptr || pair->payments == 0) return {.idle = scales_.never()};
  const auto idle = float(std::max(payment.time - pair->last, 0.0));
  return {.payments = pair->payments,
          .count = faded(pair->count, fading(idle * halvings_[1])),
          .age = pair->age + idle,
          .idle = idle,
          .gap_ratio = pair->gap > 0 ? std::min(idle / pair->gap, 1e12F) : 0,
          .amount_ratio = float(payment.amount / pair->amount)};
}

void History::read_receipts(const Account& payer, float amount, HistoryFigures& figures) const {
  figures.receipt_age = scales_.never();
  for (std::size_t r = 0; r < receipts; ++r) {
    const float received = payer.receipt_amount[r];
    const float match = std::min(received, amount) / std::max(received, amount);
    if (!(match > figures.receipt_match)) continue;
    figures.receipt_match = match;
    figures.receipt_age = std::min(payer.receipt_age[r], scales_.never());
    figures.chain = match >= 0.8F ? float(payer.receipt_chain[r] + 1) : 0;
  }
  // Receipts that have faded to a hundredth of this payment did not pay for it.
  const float received = payer.in.money[1];
  if (received > amount / 100) figures.passed_on = (payer.out.money[1] + amount) / received;
}

void History::read_upstream(const Account& payer, const Account& payee, HistoryFigures& figures) {
  for (const auto above : payer.upstream) {
    if (above == 0) break;
    if (same_upstream(above, upstream_name(payee.key)))
      figures.ring = float((above & hop_bits) + 1);
    int shared = 0;
    for (const auto other : payee.upstream) shared |= int(same_upstream(above, other));
    figures.shared_upstream += float(shared);
  }
}

void History::add(Flow& flow, float amount, float log_amount, bool new_partner) {
  for (std::size_t h = 0; h < flow.count.size(); ++h) {
    flow.count[h] += 1;
    flow.money[h] += amount;
    flow.new_partners[h] += float(new_partner);
  }
  flow.payments += 1;
  flow.partners += float(new_partner);
  flow.idle = 0;
  const float above = log_amount - flow.log_mean;
  flow.log_mean += above / flow.payments;
  flow.log_scatter += above * (log_amount - flow.log_mean);
}

void History::hand_on_upstream(const Account& payer, Account& payee) {
  constexpr std::size_t most_handed_on = 8;  // So that one payer cannot push out all the others.
  Upstream merged{upstream_name(payer.key) + 1};
  std::size_t size = 1;
  const auto keep = [&](std::uint32_t above) {
    if (same_upstream(above, upstream_name(payee.key))) return;
    for (std::size_t i = 0; i < size; ++i) {
      if (!same_upstream(above, merged[i])) continue;
      merged[i] = std::min(merged[i], above);
      return;
    }
    if (size < merged.size()) merged[size++] = above;
  };
  for (const auto above : payer.upstream) {
    if (above != 0 && (above & hop_bits) < most_hops && size < most_handed_on) keep(above + 1);
  }
  for (const auto above : payee.upstream) {
    if (above != 0) keep(above);
  }
  payee.upstream = merged;
}

void History::prefetch(const Payment& payment, Ahead ahead) const {
  accounts_.prefetch(payment.payer, ahead);
  accounts_.prefetch(payment.payee, ahead);
  pairs_.prefetch(key_of(payment.payer, payment.payee), ahead);
  pairs_.prefetch(key_of(payment.payee, payment.payer), ahead);
}

void History::settle(double time) {
  accounts_.free_before(time - scales_.memory);
  pairs_.free_before(time - scales_.memory);
}

History::Reading History::next(const Payment& payment) {
  accounts_.forget_before(payment.time - scales_.memory);
  pairs_.forget_before(payment.time - scales_.memory);
  Account blank;
  Account& payer = account_at(payment.payer, payment.time, blank);
  Account& payee = account_at(payment.payee, payment.time, blank);
  Pair& pair = pairs_.obtain(key_of(payment.payer, payment.payee), payment.time);
  const auto amount = float(payment.amount);
  const float log_amount = std::log(amount);
  const bool links =
      payment.payer != payment.payee && payment.payer != outside && payment.payee != outside;

  const auto read_end = [&](const Account& end) {
    return EndFigures{read(end.out, amount, log_amount), read(end.in, amount, log_amount), end.age};
  };
  Reading reading{{.payer = read_end(payer),
                   .payee = read_end(payee),
                   .pair = read(&pair, payment),
                   .back = read(pairs_.find(key_of(payment.payee, payment.payer)), payment)}};
  auto& figures = reading.figures;
  read_receipts(payer, amount, figures);
  if (links) read_upstream(payer, payee, figures);
  for (std::size_t c = 0; c < most_text_columns; ++c) {
    const std::uint32_t bit = 1U << (payment.categories[c] % 32);
    const bool is_new = payer.categories[c] != 0 && (payer.categories[c] & bit) == 0;
    reading.new_categories |= std::uint32_t(is_new) << c;
    payer.categories[c] |= bit;
  }

  const bool new_partner = links && pair.payments == 0;
  add(payer.out, amount, log_amount, new_partner);
  add(payee.in, amount, log_amount, new_partner);
  if (new_partner) hand_on_upstream(payer, payee);
  if (payment.payer != payment.payee) {
    push_newest(payee.receipt_amount, amount);
    push_newest(payee.receipt_age, 0.0F);
    push_newest(payee.receipt_chain, std::uint16_t(std::min(figures.chain, 1000.0F)));
  }
  pair = {.key = pair.key,
          .last = payment.time,
          .payments = pair.payments + 1,
          .count = figures.pair.count + 1,
          .age = figures.pair.age,
          .gap = float(std::max(payment.time - pair.last, 0.0)),
          .amount = payment.amount};
  return reading;
}

void History::save(WritableArrays& model) const {
  accounts_.save(model, "state.accounts");
  pairs_.save(model, "state.pairs");
}

void History::restore(const Arrays& model) {
  accounts_.restore(model, "state.accounts");
  pairs_.restore(model, "state.pairs");
}

}  // namespace graphad::payments
