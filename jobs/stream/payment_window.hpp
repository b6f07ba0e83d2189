#pragma once

#include <graphad/value.hpp>
#include <limits>

#include "formats/read/further_columns.hpp"
#include "jobs/model.hpp"

namespace graphad {

struct PaymentFigures {
  double amount = 1;
  double count = 1;
  double time = 0;  ///< Without a time column, the payments are counted.
};

/// The payments of the latest stretch of time, and when each of their accounts last raised an
/// alert.
class PaymentWindow {
 public:
  PaymentWindow(double length, const EdgeKind& kind, const std::vector<FurtherColumn>& further)
      : length_(length), kind_(kind), further_(further), texts_(1 + further.size()) {}

  [[nodiscard]] double length() const { return length_; }
  /// Payments that have expired count until the next `slide`.
  [[nodiscard]] Index size() const { return std::ssize(payments_); }
  [[nodiscard]] double newest() const { return newest_; }
  [[nodiscard]] double time_of(Index payment) const { return payments_[payment].time; }
  [[nodiscard]] bool has_passed(double time) const { return time <= newest_ - length_; }

  /// An empty id is the outside.
  void add(std::string_view source, std::string_view target, const PaymentFigures& payment,
           std::string_view currency = {}, const Names& further = {});

  /// Drops what has expired, and returns the rest as the graph that a file of it would give.
  [[nodiscard]] Value slide();
  /// True, and noted, unless this row of the last graph has raised an alert within the window.
  bool claim_alert(Index account);

  [[nodiscard]] Value save() const;
  /// Checks what it is given.
  void restore(const Value& saved);

 private:
  static constexpr double never = std::numeric_limits<double>::lowest();

  [[nodiscard]] Value graph() const;
  /// Of `texts_[i]` in a checkpoint.
  [[nodiscard]] std::string saved_name(std::size_t i) const {
    return i == 0 ? "currency" : "column." + further_[i - 1].name;
  }

  double length_;
  EdgeKind kind_;
  std::vector<FurtherColumn> further_;
  std::vector<CodedColumn> texts_;  ///< The currency, and then the further columns.
  double newest_ = never;
  IdTable accounts_;
  std::vector<double> alerted_;
  std::vector<std::int32_t> source_, target_;
  std::vector<PaymentFigures> payments_;
};

}  // namespace graphad
