#pragma once

#include "graph/payments_view.hpp"
#include "jobs/config.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// The periods of a backtest. Where each begins depends on no payment after --from.
class Schedule {
 public:
  /// From the request's "from" and "refit". Throws Error unless there are payments on both sides
  /// of "from".
  Schedule(const Request& request, const Config& config, const PaymentsView& payments);

  [[nodiscard]] Index periods() const { return periods_; }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double start(Index period) const { return from_ + double(period) * length_; }
  /// The time of the last payment.
  [[nodiscard]] double last() const { return last_; }
  [[nodiscard]] bool dated() const { return dated_; }
  /// A date as in ISO 8601, or a step's number.
  [[nodiscard]] std::string text_of(double time) const;

 private:
  bool dated_;
  double from_ = 0;
  double last_ = 0;
  double length_ = 0;
  Index periods_ = 0;
};

}  // namespace graphad
