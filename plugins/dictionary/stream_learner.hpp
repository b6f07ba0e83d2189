// How toddler learns from a stream: as in the paper, or only while it sees a drift.
#pragma once

#include "plugins/dictionary/classify_table.hpp"

namespace graphad::dictionary {

struct StreamRow {
  Index row;
  std::span<const double> signal;
  std::int32_t label;  ///< Or unknown.
  bool teaches;        ///< Whether the step's `mode` lets it be learnt from.
};

class StreamLearner {
 public:
  virtual ~StreamLearner() = default;

  [[nodiscard]] virtual const Classifier& classifier() const = 0;
  /// Judges the row, and then learns from it.
  virtual void take(const StreamRow& row, std::span<double> support,
                    const ColumnReasons& reasons) = 0;
  /// Tells the run what the rows so far have shown.
  virtual void report(const Call& /*call*/) const {}
  virtual void save(WritableArrays& model) const = 0;
};

/// `unknown` if the row is undecided.
[[nodiscard]] inline std::int32_t likeliest_class(std::span<const double> support) {
  const auto top = std::ranges::max_element(support);
  return *top > 0 ? std::int32_t(top - support.begin()) : LabelsView::unknown;
}

// Each `prepare` adds to a model that was just fitted what its `open` needs.
void prepare_paper_learner(const Call& call, const Signals& signals);
[[nodiscard]] std::unique_ptr<StreamLearner> open_paper_learner(const Call& call);

/// `errors` are each row's, under atoms that have not seen it.
void prepare_gated_learner(const Call& call, const Signals& signals,
                           std::span<const double> errors);
[[nodiscard]] std::unique_ptr<StreamLearner> open_gated_learner(const Call& call);

}  // namespace graphad::dictionary
