// From a payment's figures to its score and reasons.
#pragma once

#include "plugins/ensemble/trees.hpp"
#include "plugins/payments/figures.hpp"
#include "plugins/payments/reasons.hpp"
#include "plugins/payments/surprise.hpp"

namespace graphad::payments {

/// What trees are asked about: the figures, and then the views.
void fill_design_row(std::span<const float> figures, const Views& views, std::span<double> row);

/// With no labels the score is the surprise. With them it is the chance of being bad, whose
/// log-odds blend the trees' with a prior's: the surprise, and bad labels at either end.
class Judge {
 public:
  /// Refers to the model's arrays. Throws Error if they are damaged.
  explicit Judge(const Arrays& model);
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Explainer& explainer() const { return explainer_; }

  [[nodiscard]] double score_of(std::span<const float> figures, const ensemble::Trees& trees) const;

  /// Sees each payment, on any thread. Returns other trees for it, or null for the model's own.
  using TreesAt = std::function<const ensemble::Trees*(Index position, std::span<const float>)>;
  /// Makes a pass, and fills the call's output "scores". It is the last: hindsight is freed as it
  /// goes.
  void score(const Call& call, Input& input, FigureState& state, FigureState::Unlabelled unlabelled,
             const TreesAt& trees_at = {}) const;

 private:
  /// `credits` start at 0, and are left empty if the payment is no riskier than usual.
  double judge(std::span<const float> figures, const ensemble::Trees& trees, std::span<double> row,
               std::span<double>& credits) const;
  double association(std::span<const float> figures, double scale, std::span<double> credits) const;

  Layout layout_;
  Surprise surprise_;
  Explainer explainer_;
  bool has_trees_;
  ensemble::Trees trees_;
  double trees_share_ = 0;
  double base_log_odds_ = 0;
};

}  // namespace graphad::payments
