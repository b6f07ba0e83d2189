#pragma once

#include "jobs/stream/stream_payments.hpp"

namespace graphad {

/// Tells a pause in the payments from a mistyped date. A payment that lies far ahead would make all
/// that follow it late, so it is held back until enough others in a row agree with it.
class TimeJumps {
 public:
  using Row = StreamPayments::Row;
  /// With one date in ten wrong, so many in a row happen once in a hundred million payments.
  static constexpr Index witnesses = 8;

  void hold(Row row) { held_.push_back(std::move(row)); }
  [[nodiscard]] bool is_confirmed() const { return std::ssize(held_) >= witnesses; }
  /// The rows that were held, in order.
  [[nodiscard]] std::vector<Row> release() { return std::exchange(held_, {}); }

  void save(Value& checkpoint) const;
  /// A checkpoint of 0.1 holds none.
  void restore(const Value& checkpoint);

 private:
  std::vector<Row> held_;
};

}  // namespace graphad
