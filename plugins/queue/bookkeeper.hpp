// The stages of money_features, between which a run by buckets exchanges its mail.
#pragma once

#include "graph/payment_sample.hpp"
#include "plugins/queue/relays.hpp"

namespace graphad::queue {

/// What an account tells its partners.
struct Standing {
  double partners = 0;
  std::array<double, 2> payments{};  ///< Made and received, without an owner's own transfers.
};

class Bookkeeper {
 public:
  /// A step that is learning first saves the scales of time, money and the table. The graph has
  /// `nodes`, of which the step's rows are the first.
  Bookkeeper(const Call& call, Index nodes);

  [[nodiscard]] const PaymentsView& payments() const { return payments_; }
  [[nodiscard]] std::vector<Standing> standings() const;

  /// Adds the arrays of a value of type `money`, with what the accounts' own payments give. Needs
  /// the standing of every node, and the model's `hub`. Returns the accounts' messages.
  [[nodiscard]] std::vector<std::vector<RelayMessage>> measure(std::span<const Standing> standings,
                                                               MatrixView<double> figure,
                                                               MatrixView<std::int32_t> witness,
                                                               WritableArrays& money) const;
  /// Fills in the rest. Needs the model's `turnover`.
  void finish(double last_opening, MatrixView<double> figure,
              MatrixView<std::int32_t> witness) const;

 private:
  const Call& call_;
  PaymentsView payments_;
  PaymentSample sample_;
  Amounts amounts_;
  TrafficClock clock_;
  double span_ = 0;
};

/// Of the accounts that have any.
[[nodiscard]] std::vector<double> positive_turnovers(ConstMatrix figure);

}  // namespace graphad::queue
