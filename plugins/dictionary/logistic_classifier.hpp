// LC-KSVD for tables. The paper learns W on codes that saw the label, which a new row's code does
// not; so the classifier is fitted again, on plain codes. A row z is lifted to y = [z; c] / |[z;
// c]|, which keeps its size. With x = OMP(y, D), and e_k the residual of OMP over class k's block
// alone,
//
//   f = [ max(x, 0);  max(-x, 0);  ln(e_k^2 + 0.01) / 2 for each class;  20 y;  1 ]
//
// and the evidence is logistic regression on f, of each class against the rest.
#pragma once

#include "plugins/dictionary/classifier.hpp"

namespace graphad::dictionary {

/// Labelled signals. Each stands for `weight` rows of its class.
struct TrainingSignals {
  Matrix signals;
  std::vector<std::int32_t> labels;
  std::vector<double> weight;
};

/// Some lifted signals' codes: over all atoms, and over each class's block.
struct BlockCodes {
  SparseCodes whole;
  std::vector<SparseCodes> of_class{};
};

class LogisticClassifier final : public Classifier {
 public:
  /// Fitting costs about the cube of their number.
  static constexpr Index most_classes = 32;

  double constant = 1;               ///< c
  std::vector<std::int32_t> linear;  ///< The entries of y that f holds: all, unless y is very long.
  Matrix coefficients;               ///< A row for each class; with two, for the second alone.

  LogisticClassifier(const TrainingSignals& training, const LcKsvdOptions& options, Random& random,
                     const Workers& workers);
  explicit LogisticClassifier(const Arrays& model);
  [[nodiscard]] static bool is_in(const Arrays& model) { return model.has("logistic"); }
  void save(WritableArrays& model) const override;

  [[nodiscard]] Index columns() const override { return dictionary.atoms.columns - 1; }
  [[nodiscard]] std::function<void(const RowBatch&)> batch_judge() const override;

  [[nodiscard]] Index class_of_regression(Index regression) const {
    return coefficients.rows == 1 ? 1 : regression;
  }
  [[nodiscard]] Matrix lift(ConstMatrix signals) const;
  /// With no Gram matrix, for atoms that change between signals.
  [[nodiscard]] BlockCodes encode_once(std::span<const double> lifted) const;
  /// f for one of `codes`, with `lifted` as its y.
  [[nodiscard]] std::vector<double> regressors(std::span<const double> lifted,
                                               const BlockCodes& codes, Index place) const;
  /// f for each signal.
  [[nodiscard]] Matrix design_matrix(ConstMatrix lifted, const Workers& workers) const;
  /// Writes a support that sums to 1.
  void judge(std::span<const double> regressors, std::span<double> support) const;
  void explain(Index row, std::span<const double> lifted, const BlockCodes& codes, Index place,
               std::span<const double> support, const ColumnReasons& reasons) const;

 private:
  class Coder;

  [[nodiscard]] ConstMatrix block_of(Index label) const;
  [[nodiscard]] Index regressor_count() const;
};

}  // namespace graphad::dictionary
