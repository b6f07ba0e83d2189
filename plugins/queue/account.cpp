#include "plugins/queue/account.hpp"

#include "plugins/features/schemes.hpp"

namespace graphad::queue {

using features::excess_surprise;

void AccountMeter::measure(std::int32_t account, const Ledger& ledger, std::span<double> figure,
                           std::span<std::int32_t> witness, std::vector<RelayMessage>& messages) {
  auto& [out, in] = sides_;
  if (account + 1 < ledger.accounts()) {
    Statement::expect(ledger.out(account + 1), background_);
    Statement::expect(ledger.in(account + 1), background_);
  }
  out.read(ledger.out(account), background_);
  in.read(ledger.in(account), background_);
  if (out.lines.empty() && in.lines.empty()) return;
  measure_totals(figure);
  const bool flows = background_.timed() && background_.directed;
  if (flows) {
    // A payroll is one decision, and so is a run of direct debits, which are all booked at once.
    constexpr double payroll_gap = 60;  // Seconds.
    figure[fan_out] = fan_of(out, payroll_gap);
    figure[fan_in] = fan_of(in, 0);
  }
  if (background_.timed()) figure[short_life] = short_life_of();
  if (background_.amounts.unit == 0) return;
  measure_money(figure, witness);
  for (const auto& side : sides_) measure_limits(side, figure, witness);
  if (background_.timed()) measure_spells(figure, witness);
  if (flows) figure[relay] = relays_.measure(account, out, in, witness, messages);
}

void AccountMeter::measure_totals(std::span<double> figure) const {
  for (const int side : {0, 1}) {
    for (const auto& pair : sides_[side].pairs) {
      figure[payments_out + side] += pair.payments;
      figure[payees + side] += double(!background_.is_outside(pair.other));
      if (background_.amounts.unit > 0) figure[sent + side] += pair.money;
    }
  }
}

void AccountMeter::measure_money(std::span<double> figure, std::span<std::int32_t> witness) const {
  constexpr std::array<double, 2> blame{1, 0.25};  // Paying is a choice, and being paid is not.
  const double turnover = figure[sent] + figure[received];
  if (turnover == 0) return;
  double largest = 0;
  for (const int side : {0, 1}) {
    for (const auto& pair : sides_[side].pairs) {
      // A payroll then counts as one salary, and a large sum between quiet accounts in full.
      const double usual =
          std::max(figure[payments_out + side], double(pair.partner.payments[1 - side]));
      figure[one_off] += blame[side] * pair.money / usual;
      if (background_.is_outside(pair.other)) figure[outside_share] += pair.money / turnover;
      const double novel = pair.money * pair.novelty() * pair.partner.obscurity;
      figure[new_money] += novel;  // The step divides it by the routine money.
      if (novel <= largest) continue;
      largest = novel;
      witness[new_money_partner] = pair.other;
    }
    if (background_.rarity.empty()) continue;
    for (const auto& line : sides_[side].lines) {
      figure[rare_kind] += background_.rarity[line.edge] * line.amount / turnover;
    }
  }
}

void AccountMeter::measure_spells(std::span<double> figure, std::span<std::int32_t> witness) const {
  constexpr double least_life = 0.05;
  double strongest = 0;
  for (const auto& side : sides_) {
    for (const auto& pair : side.pairs) {
      const double k = pair.distinct_amounts;
      if (k < 2) continue;
      // k random times lie within a share `life` of the file about k life^(k - 1) of the time.
      const double surprise = -(k - 1) * std::log(pair.life + least_life) - std::log(k);
      if (surprise <= 0) continue;
      const double evidence =
          std::log1p(surprise) * background_.size_of(pair.money) * pair.partner.obscurity;
      figure[spell] += evidence;
      if (evidence <= strongest) continue;
      strongest = evidence;
      witness[spell_partner] = pair.other;
    }
  }
  figure[spell] /= std::sqrt(1 + double(sides_[0].pairs.size() + sides_[1].pairs.size()));
}

void AccountMeter::measure_limits(const Statement& side, std::span<double> figure,
                                  std::span<std::int32_t> witness) {
  constexpr double least_chance = 0.1;  // About 15% of the range from one limit to the next.
  large_.clear();
  // Looking a payment up costs a cache miss.
  const bool is_face_value =
      background_.payments.count.empty() && background_.amounts.rate.size() < 2;
  for (const auto& line : side.lines) {
    if (line.amount < background_.amounts.large ||
        line.amount < background_.amounts.large * count_of(background_.payments, line.edge)) {
      continue;
    }
    large_.emplace_back(is_face_value ? line.amount : face_value(background_.payments, line.edge),
                        line.edge);
  }
  if (large_.size() < 2) return;
  // Rent repeats exactly, and counts once.
  std::ranges::sort(large_);
  const auto same = std::ranges::unique(large_, {}, [](const auto& one) { return one.first; });
  large_.erase(same.begin(), same.end());
  for (std::size_t first = 0, end = 1; first < large_.size(); first = end++) {
    // Only amounts within 15% of each other can share a limit, and this spares most logarithms.
    if (end == large_.size() || large_[first].first < 0.84 * large_[end].first) continue;
    const double limit = limit_above(large_[first].first);
    while (end < large_.size() && large_[end].first < limit) ++end;
    if (end - first < 2) continue;
    const auto known = background_.limit_shares.find(limit);
    const double chance =
        std::max(least_chance, known == background_.limit_shares.end() ? 0 : known->second);
    const double surprise =
        excess_surprise(double(end - first), 1 + chance * double(large_.size()));
    if (surprise <= figure[under_limit]) continue;
    figure[under_limit] = surprise;
    witness[limit_payment] = std::int32_t(large_[first].second);
  }
}

double AccountMeter::short_life_of() const {
  constexpr double most_payments = 5;  // More say that it is busy, not that it is new.
  constexpr double least_life = 0.02;
  double first = 1;
  double last = 0;
  for (const auto& side : sides_) {
    if (side.lines.empty()) continue;
    first = std::min(first, side.lines.front().clock);
    last = std::max(last, side.lines.back().clock);
  }
  const auto further = double(sides_[0].lines.size() + sides_[1].lines.size() - 1);
  return std::min(further, most_payments) * std::max(0.0, -std::log(last - first + least_life));
}

/// The surprise of the busiest burst, in which a recurring pair and a batch run each count once.
double AccountMeter::fan_of(const Statement& side, double batch_gap) {
  constexpr double usual_peak = 0.2;  // Of an ordinary account's payments, in its busiest burst.
  const auto& lines = side.lines;
  // Fewer than three payments in a burst are never a surprise, and most accounts have no more.
  std::size_t third = 2;
  while (third < lines.size() && lines[third].time - lines[third - 2].time > background_.burst)
    ++third;
  if (third >= lines.size()) return 0;
  weights_.clear();
  for (std::size_t first = 0, end = 1; first < lines.size(); first = end++) {
    while (background_.has_time_of_day && end < lines.size() &&
           lines[end].time - lines[end - 1].time <= batch_gap) {
      ++end;
    }
    for (auto k = first; k < end; ++k) {
      const auto& pair = side.pairs[lines[k].pair];
      const double together = pair.payments * double(end - first);
      weights_.push_back(background_.is_outside(lines[k].other) ? 0 : 1 / together);
    }
  }
  // Rent comes in a burst each month, from the same tenants.
  const auto novelty = [&](std::size_t k) { return side.pairs[lines[k].pair].novelty(); };
  double total = 0;
  double held = 0;
  double most = 0;
  for (std::size_t k = 0, oldest = 0; k < lines.size(); ++k) {
    total += weights_[k];
    held += weights_[k] * novelty(k);
    while (lines[k].time - lines[oldest].time > background_.burst) {
      held -= weights_[oldest] * novelty(oldest);
      ++oldest;
    }
    most = std::max(most, held);
  }
  const double surprise = excess_surprise(most - 1, 1 + usual_peak * std::max(total - 1, 0.0));
  return surprise > 1e-9 ? surprise : 0;
}

}  // namespace graphad::queue
