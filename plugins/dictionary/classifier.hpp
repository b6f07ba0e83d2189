// The two ways to read a class off the code of an LC-KSVD dictionary.
#pragma once

#include <memory>

#include "plugins/dictionary/label_consistent.hpp"
#include "support/column_reasons.hpp"

namespace graphad::dictionary {

/// Some rows of a table, as prepared signals, with where their results go.
struct RowBatch {
  std::span<const std::int32_t> rows;
  ConstMatrix signals;
  MatrixView<double> support;  ///< Of the whole table, as are the errors.
  std::span<double> error;     ///< The norm of each row's residual.
  const ColumnReasons& reasons;
};

class Classifier {
 public:
  LabelledDictionary dictionary;
  std::vector<std::uint8_t> seen;  ///< For each class, whether any signal was labelled with it.
  std::int32_t positive = LabelsView::unknown;

  virtual ~Classifier() = default;

  /// Of whichever kind the model holds. The model also holds the names of the classes.
  [[nodiscard]] static std::unique_ptr<Classifier> load(const Arrays& model);
  virtual void save(WritableArrays& model) const;

  /// How many columns a signal has.
  [[nodiscard]] virtual Index columns() const = 0;
  /// A function, safe on any thread, that writes each row's support for each class. The reasons
  /// speak for the bad class, or where there is none for the likeliest. This must outlive it.
  [[nodiscard]] virtual std::function<void(const RowBatch&)> batch_judge() const = 0;

 protected:
  Classifier() = default;
  explicit Classifier(const Arrays& model);
};

/// The paper's: a softmax of W x, on signals of unit length.
class HeadClassifier final : public Classifier {
 public:
  HeadClassifier() = default;
  explicit HeadClassifier(const Arrays& model) : Classifier(model) {}

  [[nodiscard]] Index columns() const override { return dictionary.atoms.columns; }
  [[nodiscard]] std::function<void(const RowBatch&)> batch_judge() const override;

  /// For one of `codes`. The support is all zeros if the code is empty.
  void judge(Index row, std::span<const double> signal, const SparseCodes& codes, Index place,
             std::span<double> support, const ColumnReasons& reasons) const;
};

}  // namespace graphad::dictionary
