// One side of one account: its payments in time order, and its dealings with each partner.
#pragma once

#include <map>

#include "plugins/queue/traffic.hpp"

namespace graphad::queue {

/// All that an account is told by a partner.
struct Partner {
  float obscurity = 1;                  ///< As in MoneyView.
  std::array<float, 2> payments{1, 1};  ///< Made and received.
};

/// What every account is measured against.
struct Background {
  const PaymentsView& payments;
  const TrafficClock& clock;
  const Amounts& amounts;
  double burst = 0;
  bool directed = true;
  bool has_time_of_day = false;     ///< Without it, batch runs cannot be seen.
  std::vector<Partner> partners{};  ///< And then the outside.
  std::vector<float> rarity{};      ///< Of each payment's rarest category, in nats; or empty.
  std::map<double, double> limit_shares{};  ///< The share of large payments just under each limit.

  [[nodiscard]] bool timed() const { return clock.span() > 0; }
  [[nodiscard]] bool is_outside(std::int32_t account) const { return account == payments.accounts; }
  /// Grows like the surprisal of an amount with a Pareto tail, and is log 2 at the median.
  [[nodiscard]] double size_of(double money) const { return std::log1p(money / amounts.unit); }
};

/// The payments with one partner, in one direction.
struct Pair {
  std::int32_t other = 0;
  Partner partner{};
  double payments = 0;
  double distinct_amounts = 0;
  double money = 0;
  double life = 0;  ///< From the first payment to the last, on the traffic clock.

  /// Dealings that last through the file are habit, and count for a tenth.
  [[nodiscard]] double novelty() const { return 1 - 0.9 * life; }
};

struct Line : Payment {
  double clock = 0;
  std::uint32_t pair = 0;
  std::uint32_t repeats = 1;  ///< The pair's payments of just this amount, such as rent.
};

/// Keeps its memory from one account to the next.
class Statement {
 public:
  void read(Payments payments, const Background& background);

  /// Starts fetching what `read` will need.
  [[gnu::always_inline]] static void expect(Payments payments, const Background& background) {
    for (const auto& payment : payments.first(std::min<std::size_t>(payments.size(), 16))) {
      __builtin_prefetch(&background.partners[payment.other]);
    }
  }

  std::vector<Line> lines;
  std::vector<Pair> pairs;

 private:
  struct Key {
    std::uint64_t partner_and_amount;
    std::uint32_t line;
  };
  void sort_keys();

  std::vector<Payment> in_order_;
  std::vector<Key> keys_, unsorted_;
};

}  // namespace graphad::queue
