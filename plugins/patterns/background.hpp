// What is ordinary in one file: the yardstick for how unusual a pattern is.
#pragma once

#include <cmath>
#include <limits>

#include "graph/ledger.hpp"

namespace graphad::patterns {

/// Minus the log likelihood ratio of seeing `count` things where `expected` are; 0 if no more.
/// Counts are negative binomial, so that a large shop's busy week is no surprise, as it would be
/// to a Poisson model.
[[nodiscard]] double excess_surprise(double count, double expected);

/// How far apart two amounts are, as a share of the larger.
[[nodiscard]] inline double amount_gap(double a, double b) {
  return std::abs(a - b) / std::max({a, b, std::numeric_limits<double>::min()});
}

class Background {
 public:
  Background(const GraphView& graph, const Ledger& ledger);

  [[nodiscard]] bool timed() const { return span_ > 0; }
  [[nodiscard]] bool has_amounts() const { return has_amounts_; }
  [[nodiscard]] double log_accounts() const { return log_accounts_; }
  /// Mean payments of the accounts that have any in that direction.
  [[nodiscard]] double typical_in() const { return typical_in_; }
  [[nodiscard]] double typical_out() const { return typical_out_; }

  /// The share of all payments from `first` to `last`: a clock that runs faster in busy seasons.
  /// Above 0, and 1 without times.
  [[nodiscard]] double activity(double first, double last) const;

  /// The chance that a payment at a random time follows another within `wait`; 1 without times.
  [[nodiscard]] double chance_of_wait(double wait) const {
    return timed() ? std::min(1.0, wait / span_ + tick_) : 1;
  }
  /// The chance that two random payments have an `amount_gap` this small; 1 without amounts.
  [[nodiscard]] double chance_of_gap(double gap) const {
    return std::min(1.0, (gap + 0.01) * per_gap_);
  }
  /// The share of payments that are at least this large. Above 0, and 1 without amounts.
  [[nodiscard]] double chance_of_size(double amount) const;
  /// Minus the log of that, less the 1 that this averages; 0 if all amounts are equal.
  [[nodiscard]] double size_surprise(double amount) const {
    return sizes_.empty() ? 0 : -std::log(chance_of_size(amount)) - 1;
  }
  /// An account's payments that are this close in time were made by a machine. 0 if the times are
  /// too coarse to tell.
  [[nodiscard]] double batch_gap() const { return batch_gap_; }
  /// Minus the log of a relay's chance averages this: 1 each for the time and the amount.
  [[nodiscard]] double luck() const { return double(timed()) + double(has_amounts_); }

 private:
  double span_;
  bool has_amounts_;
  double log_accounts_;
  double typical_in_ = 1;
  double typical_out_ = 1;
  double tick_ = 1;  // The chance of a tie in time.
  double per_gap_ = 100;
  double batch_gap_ = 0;
  std::vector<double> times_, sizes_;  // Sorted samples.
};

}  // namespace graphad::patterns
