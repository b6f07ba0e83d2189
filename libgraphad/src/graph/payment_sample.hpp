#pragma once

#include "graph/payments_view.hpp"

namespace graphad {

/// Evenly spaced payments, which stand for the whole input in its quantiles and shares. A bucket
/// carries those of the whole input, so that it measures its accounts as a run in memory would.
class PaymentSample {
 public:
  static constexpr Index most = 1 << 18;

  /// The position of the k-th among so many payments.
  [[nodiscard]] static constexpr Index position(Index k, Index payments) {
    return k * payments / std::min(payments, most);
  }

  explicit PaymentSample(const Arrays& graph);
  PaymentSample(const PaymentSample&) = delete;
  PaymentSample& operator=(const PaymentSample&) = delete;
  ~PaymentSample() = default;

  /// Their ends and further columns are left out.
  PaymentsView payments;

 private:
  std::vector<std::int32_t> ends_, currency_;
  std::vector<double> amount_, count_, time_;
};

}  // namespace graphad
