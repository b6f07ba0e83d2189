#include "plugins/features/activity.hpp"

#include <cmath>
#include <limits>

namespace graphad::features {
namespace {

double share_of(double part, double whole) {
  return part < whole ? part / whole : double(part > 0);
}

/// How much of the money that came in left again within `delay`, first in, first out.
double forwarded_within(Payments in, Payments out, double delay) {
  double passed = 0;
  std::size_t oldest = 0;
  double spent = 0;  // Of the oldest receipt.
  for (const auto& payment : out) {
    double due = payment.amount;
    while (oldest < in.size() && in[oldest].time <= payment.time) {
      if (payment.time - in[oldest].time <= delay) {
        const double left = in[oldest].amount - spent;
        passed += std::min(left, due);
        if (left > due) {
          spent += due;
          break;
        }
        due -= left;
      }
      ++oldest;
      spent = 0;
    }
  }
  return passed;
}

double time_active(Payments out, Payments in) {
  if (out.empty()) out = in;
  if (in.empty()) in = out;
  return std::max(out.back().time, in.back().time) - std::min(out.front().time, in.front().time);
}

/// One thread's working space for going through accounts.
class Teller {
 public:
  Teller(const GraphView& graph, const Ledger& ledger, const Busyness& busyness,
         const Periods& periods, const Sheet& sheet)
      : graph_(graph),
        ledger_(ledger),
        busyness_(busyness),
        periods_(periods),
        sheet_(sheet),
        known_(graph.nodes) {
    for (Index i = 0; i < graph.nodes; ++i) known_[i].load = busyness.load[i];
  }

  /// Returns the ties that this account is to keep.
  std::span<const Tie> measure(Index account) {
    ties_.clear();
    const auto out = ledger_.out(account);
    const auto in = ledger_.in(account);
    if (out.empty() && in.empty()) return {};
    const double paid = measure_side(account, 0, out);
    const double received = measure_side(account, 1, in);

    sheet_.set(account, total_weight, paid + received);
    sheet_.set(account, egonet_amount, paid + received);
    sheet_.set(account, throughput, std::min(paid, received));
    sheet_.set(account, balance, share_of(std::min(paid, received), std::max(paid, received)));
    if (sheet_.has(forwarded)) {
      const double passed = forwarded_within(in, out, periods_.burst);
      sheet_.set(account, forwarded, passed);
      sheet_.set(account, forwarded_share, share_of(passed, received));
    }
    sheet_.set(account, lifetime, share_of(time_active(out, in), periods_.span));
    measure_partners(account, paid + received);
    return ties_;
  }

  /// Starts fetching what `measure` will first read for this account.
  [[gnu::always_inline]] void expect(Index account) const {
    for (const auto payments : {ledger_.out(account), ledger_.in(account)}) {
      for (Index k = 0; k < std::min(ahead, std::ssize(payments)); ++k) {
        __builtin_prefetch(&known_[payments[k].other]);
      }
    }
  }

 private:
  static constexpr Index ahead = 16;

  struct Known {
    std::int32_t tie = -1;  ///< Its place among the present account's ties.
    float load = 0;         ///< Here too, so that both cost one cache miss.
  };

  /// Returns the total amount.
  double measure_side(Index account, int side, Payments payments) {
    if (payments.empty()) return 0;
    double count = 0;
    double total = 0;
    double least = std::numeric_limits<double>::infinity();
    double greatest = 0;
    double distinct = 0;
    double repeats = 0;
    tally_.assign(ties_.size() + payments.size(), 0);
    for (const auto& payment : payments) {
      if (&payments.back() - &payment >= ahead)
        __builtin_prefetch(&known_[(&payment)[ahead].other]);
      auto& place = known_[payment.other].tie;
      if (place < 0) {
        place = std::int32_t(ties_.size());
        ties_.push_back({payment.other});
      }
      auto& tie = ties_[place];
      distinct += double(!tie.used[side]);
      tie.used[side] = true;
      tie.amount[side] += payment.amount;
      const double times = graph_.count.empty() ? 1 : std::abs(graph_.count[payment.edge]);
      repeats = std::max(repeats, tally_[place] += times);
      count += times;
      total += payment.amount;
      least = std::min(least, payment.amount);
      greatest = std::max(greatest, payment.amount);
    }
    sheet_.set(account, receivers + side, distinct);
    sheet_.set(account, count_out + side, count);
    sheet_.set(account, total_out + side, total);
    sheet_.set(account, mean_out + side, total / std::max(count, 1.0));
    sheet_.set(account, least_out + side, least);
    sheet_.set(account, greatest_out + side, greatest);
    sheet_.set(account, repeats_out + side, repeats);
    if (sheet_.has(burst_receivers)) measure_burst(account, side, payments, count);
    return total;
  }

  void measure_burst(Index account, int side, Payments payments, double count) {
    const double burst = largest_burst(payments);
    sheet_.set(account, burst_receivers + side, burst);
    // The busiest of many periods is far above the mean, and all the more so for real accounts.
    constexpr double usual_peak = 5;
    const double share = share_of(usual_peak * periods_.burst, periods_.span);
    const double usual = periods_.span > 0 ? 1 + share * std::max(count - 1, 0.0) : burst;
    sheet_.surprise(account, fan_out + side) = excess_surprise(burst - 1, usual);
  }

  /// The most distinct partners within one burst.
  double largest_burst(Payments payments) {
    tally_.assign(ties_.size(), 0);
    Index present = 0;
    Index most = 0;
    auto oldest = payments.begin();
    for (const auto& payment : payments) {
      present += Index(tally_[known_[payment.other].tie]++ == 0);
      for (; payment.time - oldest->time > periods_.burst; ++oldest) {
        present -= Index(--tally_[known_[oldest->other].tie] == 0);
      }
      most = std::max(most, present);
    }
    return double(most);
  }

  /// Also forgets the partners, and leaves only the ties to busier ones.
  void measure_partners(Index account, double turnover) {
    double largest = 0;
    double mutual = 0;
    double load = 0;
    std::size_t kept = 0;
    const auto own = busyness_.of(account);
    for (const auto& tie : ties_) {
      auto& known = known_[tie.partner];
      known.tie = -1;
      load += known.load;
      largest = std::max(largest, tie.amount[0] + tie.amount[1]);
      mutual += double(tie.used[0] && tie.used[1]);
      const bool busier = known.load == own.first ? busyness_.order_of(tie.partner) > own.second
                                                  : known.load > own.first;
      ties_[kept] = tie;
      kept += std::size_t(busier);
    }
    sheet_.set(account, partners, double(ties_.size()));
    sheet_.set(account, partner_activity, double(float(std::exp(load / double(ties_.size())))));
    sheet_.set(account, two_way, mutual);
    sheet_.set(account, largest_share, share_of(largest, turnover));
    ties_.resize(kept);
  }

  const GraphView& graph_;
  const Ledger& ledger_;
  Busyness busyness_;
  Periods periods_;
  const Sheet& sheet_;
  std::vector<Known> known_;
  std::vector<Tie> ties_;
  std::vector<double> tally_;
};

}  // namespace

void measure_activity(const GraphView& graph, const Ledger& ledger, const Busyness& busyness,
                      const Periods& periods, const Sheet& sheet, Ties& ties,
                      const Workers& workers) {
  std::vector<std::unique_ptr<Teller>> tellers(workers.threads);
  workers.for_blocks(ledger.accounts(), 256, [&](Block block) {
    auto& teller = tellers[block.worker];
    if (!teller) teller = std::make_unique<Teller>(graph, ledger, busyness, periods, sheet);
    for (Index account = block.begin; account < block.end; ++account) {
      if (account + 1 < block.end) teller->expect(account + 1);
      ties.keep(account, teller->measure(account));
    }
  });
}

}  // namespace graphad::features
