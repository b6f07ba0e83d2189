// Boosted trees on a sample of the labelled payments, and their test on the latest of them.
#pragma once

#include "plugins/payments/judge.hpp"

namespace graphad::payments {

class Learner {
 public:
  /// Chooses the payments to learn from. Throws Error if none has a label.
  Learner(const Call& call, const Layout& layout, const Input& input);

  /// Keeps the figures of the chosen payments. Blocks come in order.
  void collect(const FigureBlock& block);
  /// Puts the trees and weights in the model, which must hold a Surprise.
  void fit();

  /// For a labelled payment, trees that saw no label of its stretch of time; else null.
  [[nodiscard]] const ensemble::Trees* held_out_trees(Index position) const;
  /// Scores a payment of the last stretch by the trees that learnt from the earlier ones. Different
  /// payments may be given concurrently.
  void test(const Judge& judge, Index position, std::span<const float> figures);
  void note_validation() const;
  /// Notes the figures that move the trees' answers most, and warns of a column that is the label.
  void note_reliance(const std::vector<Figure>& catalogue) const;

  /// Frees the chosen payments' figures, which only `fit` and `note_reliance` need.
  void release_rows() { rows_ = {}; }

 private:
  void choose();
  void cut_folds();
  /// From the chosen payments for which `keep(example)` holds.
  [[nodiscard]] ensemble::Trees grow(const std::function<bool(Index)>& keep) const;
  [[nodiscard]] std::int8_t label_at(Index position) const;
  [[nodiscard]] Index fold_at(Index position) const;

  const Call& call_;
  const Layout& layout_;
  const Input& input_;
  bool labels_delayed_;  ///< They have times of arrival, and will go on arriving.
  bool labels_stop_;     ///< They end at some date, before the payments that are to be judged.
  Index bad_ = 0;
  Index good_ = 0;
  Index presumed_ = 0;
  double sampling_log_odds_ = 0;  ///< Undoes the sampling of the two classes.
  std::vector<Index> chosen_;     ///< Positions, rising.
  Matrix rows_;
  Index collected_ = 0;
  std::vector<Index> fold_starts_;
  std::vector<double> test_scores_;     ///< From the last fold's start; NaN if not tested.
  std::vector<ensemble::Trees> trees_;  ///< Those of each fold, and then the model's.
};

}  // namespace graphad::payments
