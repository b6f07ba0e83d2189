// Bursts around one account: many pay it, it pays many, or one and then the other.
#include <tuple>

#include "plugins/patterns/searches.hpp"
#include "plugins/patterns/tally.hpp"

namespace graphad::patterns {
namespace {

constexpr Index smallest_fan = 3;
constexpr Index smallest_side = 2;  // Of a gather-scatter.
// The window, a quarter of it, and so on: a quick burst is then listed without its surroundings.
constexpr int fan_widths = 4;

struct Burst {
  Payments payments{};
  Index parties = 0;
};

/// The payments of a list that lie in a window whose ends only move forwards.
class Slider {
 public:
  Slider(Payments all, Tally& tally) : all_(all), tally_(tally) {}
  Slider(const Slider&) = delete;
  Slider& operator=(const Slider&) = delete;
  ~Slider() {
    while (begin_ < end_) tally_.remove(all_[begin_++].other);
  }

  Burst move_to(double first, double last) {
    while (end_ < all_.size() && all_[end_].time <= last) tally_.add(all_[end_++].other);
    while (begin_ < end_ && all_[begin_].time < first) tally_.remove(all_[begin_++].other);
    return {all_.subspan(begin_, end_ - begin_), tally_.distinct()};
  }

 private:
  Payments all_;
  Tally& tally_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

class FanFinder {
 public:
  FanFinder(const Search& search, Catch& found)
      : search_(search),
        found_(found),
        senders_(search.ledger.accounts()),
        receivers_(search.ledger.accounts()) {}

  void visit(std::int32_t account) {
    const auto in = search_.ledger.in(account);
    const auto out = search_.ledger.out(account);
    fan(Kind::fan_in, in, search_.background.typical_in());
    fan(Kind::fan_out, out, search_.background.typical_out());
    gather_scatter(in, out);
  }

 private:
  [[nodiscard]] int widths() const { return search_.background.timed() ? fan_widths : 1; }

  /// Compares a burst with the account's own rate at other times, or the typical rate if higher.
  double surprise(const Burst& burst, Payments all, double share, double typical) {
    const auto outside = double(all.size() - burst.payments.size());
    const double own = outside / std::max(1 - share, 0.01);
    const double expected = share * std::max(own, typical);
    if (double(burst.parties) <= expected) return 0;
    return excess_surprise(new_parties(burst, all), expected);
  }

  /// Wages and rent are habit: a party counts by the square of the share of its payments that fall
  /// in the burst.
  double new_parties(const Burst& burst, Payments all) {
    if (burst.payments.size() == all.size()) return double(burst.parties);
    for (const auto& payment : all) senders_.add(payment.other);
    for (const auto& payment : burst.payments) receivers_.add(payment.other);
    double parties = 0;
    for (const auto& payment : burst.payments) {
      parties += receivers_.count(payment.other) / std::pow(senders_.count(payment.other), 2);
    }
    for (const auto& payment : all) senders_.remove(payment.other);
    for (const auto& payment : burst.payments) receivers_.remove(payment.other);
    return parties;
  }

  Burst widest(Payments all, double width) {
    Burst best;
    Slider slider(all, senders_);
    for (const auto& payment : all) {
      const auto burst = slider.move_to(payment.time, payment.time + width);
      if (burst.parties > best.parties) best = burst;
      if (burst.payments.end() == all.end()) break;
    }
    return best;
  }

  void fan(Kind kind, Payments all, double typical) {
    if (std::ssize(all) < smallest_fan) return;
    Burst best;
    double best_score = -1;
    double width = search_.window;
    for (int i = 0; i < widths(); ++i, width /= 4) {
      const auto burst = widest(all, width);
      if (burst.parties < smallest_fan) break;
      const double first = burst.payments.front().time;
      const double share = search_.background.activity(first, first + width);
      const double score = surprise(burst, all, share, typical);
      if (score > best_score) std::tie(best, best_score) = std::pair(burst, score);
    }
    if (best.parties > 0) offer(kind, best_score, {best.payments});
  }

  /// The window with the largest product of senders and receivers. It opens with a payment in and
  /// closes with a payment out, so that all the money could have passed through.
  std::pair<Burst, Burst> widest_passage(Payments in, Payments out, double width) {
    std::pair<Burst, Burst> best;
    Slider gathering(in, senders_);
    Slider scattering(out, receivers_);
    for (const auto& payment : in) {
      const auto scattered = scattering.move_to(payment.time, payment.time + width);
      if (scattered.parties < smallest_side) continue;
      const auto gathered = gathering.move_to(payment.time, scattered.payments.back().time);
      if (gathered.parties >= smallest_side &&
          gathered.parties * scattered.parties > best.first.parties * best.second.parties) {
        best = {gathered, scattered};
      }
    }
    return best;
  }

  void gather_scatter(Payments in, Payments out) {
    if (std::ssize(in) < smallest_side || std::ssize(out) < smallest_side) return;
    const auto& background = search_.background;
    std::pair<Burst, Burst> best;
    double best_score = -1;
    double width = search_.window;
    for (int i = 0; i < widths(); ++i, width /= 4) {
      const auto passage = widest_passage(in, out, width);
      if (passage.first.parties == 0) break;
      const double first = passage.first.payments.front().time;
      const double share = background.activity(first, first + width);
      // The sum where both sides are equally unusual, and 0 where either is ordinary.
      const double score =
          2 * std::sqrt(surprise(passage.first, in, share, background.typical_in()) *
                        surprise(passage.second, out, share, background.typical_out()));
      if (score > best_score) std::tie(best, best_score) = std::pair(passage, score);
    }
    if (best.first.parties > 0) {
      offer(Kind::gather_scatter, best_score, {best.first.payments, best.second.payments});
    }
  }

  void offer(Kind kind, double surprise, std::initializer_list<Payments> sides) {
    const auto room = std::size_t(most_payments) / sides.size();
    Pattern pattern{kind, surprise - search_.background.log_accounts()};
    pattern.excerpt = std::ranges::any_of(sides, [&](Payments side) { return side.size() > room; });
    if (pattern.excerpt && pattern.score > 0) found_.cut_short(kind);
    if (!found_[kind].wants(pattern.score)) return;
    // The earliest of a first side and the latest of a second keep a shortened pattern in order.
    for (const auto side : sides) {
      const auto size = std::min(side.size(), room);
      const auto kept = pattern.edges.empty() ? side.first(size) : side.last(size);
      for (const auto& payment : kept) pattern.edges.push_back(payment.edge);
    }
    found_.offer(std::move(pattern));
  }

  const Search& search_;
  Catch& found_;
  Tally senders_;
  Tally receivers_;
};

}  // namespace

void find_fans(const Search& search) { search.visit_accounts<FanFinder>(); }

}  // namespace graphad::patterns
