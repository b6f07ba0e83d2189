#include "plugins/queue/statement.hpp"

#include <bit>

namespace graphad::queue {

/// Most accounts have few payments, and counting each one's place then beats a sort's branches.
void Statement::sort_keys() {
  constexpr std::size_t few = 24;
  if (keys_.size() > few) {
    std::ranges::sort(keys_, {}, &Key::partner_and_amount);
    return;
  }
  unsorted_ = keys_;
  for (std::size_t k = 0; k < unsorted_.size(); ++k) {
    const auto own = unsorted_[k].partner_and_amount;
    std::size_t place = 0;
    for (std::size_t j = 0; j < unsorted_.size(); ++j) {
      place += std::size_t(unsorted_[j].partner_and_amount < own + std::uint64_t(j < k));
    }
    keys_[place] = unsorted_[k];
  }
}

void Statement::read(Payments payments, const Background& background) {
  if (std::ranges::adjacent_find(payments, {}, &Payment::time) != payments.end()) {
    in_order_.assign(payments.begin(), payments.end());
    sort_by_time(in_order_);
    payments = in_order_;
  }
  lines.resize(payments.size());
  keys_.resize(payments.size());
  for (std::uint32_t k = 0; k < payments.size(); ++k) {
    const auto& payment = payments[k];
    __builtin_prefetch(&background.partners[payment.other]);
    const auto amount = std::bit_cast<std::uint32_t>(float(payment.amount));
    keys_[k] = {std::uint64_t(payment.other) << 32 | amount, k};
    lines[k] = {payment, background.clock(payment.time)};
  }
  sort_keys();

  pairs.clear();
  for (std::size_t next = 0; next < keys_.size();) {
    const auto other = lines[keys_[next].line].other;
    Pair pair{.other = other, .partner = background.partners[other]};
    double first = 1;
    double last = 0;
    while (next < keys_.size() && lines[keys_[next].line].other == other) {
      auto end = next + 1;
      while (end < keys_.size() &&
             keys_[end].partner_and_amount == keys_[next].partner_and_amount) {
        ++end;
      }
      ++pair.distinct_amounts;
      for (const auto repeats = std::uint32_t(end - next); next < end; ++next) {
        auto& line = lines[keys_[next].line];
        line.pair = std::uint32_t(pairs.size());
        line.repeats = repeats;
        pair.payments += count_of(background.payments, line.edge);
        pair.money += line.amount;
        first = std::min(first, line.clock);
        last = std::max(last, line.clock);
      }
    }
    pair.life = last - first;
    pairs.push_back(pair);
  }
}

}  // namespace graphad::queue
