#include "plugins/queue/statement.hpp"

#include <bit>

namespace graphad::queue {

void Statement::read(Payments payments, const Background& background) {
  in_order_.assign(payments.begin(), payments.end());
  sort_by_time(in_order_);
  lines.clear();
  keys_.clear();
  for (const auto& payment : in_order_) {
    __builtin_prefetch(&background.partners[payment.other]);
    const auto amount = std::bit_cast<std::uint32_t>(float(payment.amount));
    keys_.push_back({std::uint64_t(payment.other) << 32 | amount, std::uint32_t(lines.size())});
    lines.push_back({payment, background.clock(payment.time)});
  }
  std::ranges::sort(keys_, {}, &Key::partner_and_amount);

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
