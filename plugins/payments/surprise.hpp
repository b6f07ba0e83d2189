// How unusual a payment is, with no labels.
#pragma once

#include "plugins/ensemble/surprisal.hpp"
#include "plugins/payments/layout.hpp"

namespace graphad::payments {

/// Ways in which a payment can be hard to explain. Most are divided by the payments of its pair,
/// since a pair that recurs is a habit. With hindsight, earlier and later payments count alike.
struct Views {
  enum Name : std::uint8_t {
    amount,
    one_off,      ///< The amount, over how many payments the busier end has.
    above_usual,  ///< For the payer.
    fan_in,       ///< The share of the payee's receipts that come from new payers.
    fan_out,
    relay,  ///< A sum passed on soon, much as it came.
    ring,
    gathered,  ///< Money that was scattered comes together again.
    rare_kind,
    shared_keys,
    stake,  ///< The amount, over the square of the pair's payments. It scales the others.
    count,
  };

  std::array<double, count> value{};
  /// The places of the figures that tell of each view in a reason. Both may be the same.
  std::array<std::array<Index, 2>, count> told_by{};

  [[nodiscard]] static Views of(const Layout& layout, std::span<const float> row);
  /// Hands a view's credit to the figures that tell of it.
  void credit(std::size_t view, double part, std::span<double> credits) const {
    for (const Index place : told_by[view]) credits[place] += part / 2;
  }
};

/// With R(x) = -log(the share of payments with at least x),
///   surprise = log(the mean over views of weight * exp(R(view))) + R(stake) / 2.
/// The first term is a soft maximum, so views that do not apply cannot drown the one that does.
class Surprise {
 public:
  /// `reference` has the views of a sample of payments in its rows.
  static void learn(WritableArrays& model, ConstMatrix reference, const Workers& workers);
  /// Weighs each view by how the payments that it put forward were labelled.
  static void weigh(WritableArrays& model, ConstMatrix views, std::span<const std::uint8_t> bad);

  /// Refers to the model's arrays.
  explicit Surprise(const Arrays& model);

  /// Adds `scale` times what each view has contributed to the credits of its figures.
  [[nodiscard]] double operator()(const Views& views, double scale,
                                  std::span<double> credits) const;

 private:
  ensemble::Surprisals surprisals_;
  std::span<const double> weights_;
};

}  // namespace graphad::payments
