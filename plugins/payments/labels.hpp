// The labels of a batch of payments, and when each comes to be known.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::payments {

struct PaymentLabels {
  static constexpr std::int8_t unknown = -1;

  std::vector<std::int8_t> bad{};  ///< Empty, or for each payment 1, 0 or `unknown`.
  std::vector<double> arrival{};   ///< Empty or NaN: straight after the payment.

  /// A label for a payment that has gone by.
  struct Late {
    std::string_view id;
    bool bad;
    Index before;  ///< It arrived before this payment of the batch.
  };
  std::vector<Late> late{};

  /// From the call's port "labels", if it is connected. Throws Error unless a class means bad.
  [[nodiscard]] static PaymentLabels of(const Call& call);

  [[nodiscard]] bool is_known(Index i) const { return !bad.empty() && bad[i] != unknown; }

  /// Whether the unlabelled payments lie among the labelled ones, and not mostly after them.
  [[nodiscard]] bool are_interleaved(std::span<const std::int32_t> order) const;

  /// Labels must be as stale in learning as in use, or one account's payments give each other away.
  /// So the labelled period is cut in six, and a label with no arrival gets the end of its part.
  void arrive_in_blocks(std::span<const double> times);
};

}  // namespace graphad::payments
