// TODDLeR as printed: every row moves the atoms and the heads, and a guess counts as a label.
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/online.hpp"
#include "plugins/dictionary/stream_learner.hpp"

namespace graphad::dictionary {
namespace {

class PaperLearner final : public StreamLearner {
 public:
  explicit PaperLearner(const Call& call)
      : classifier_(call.model()),
        history_(RecursiveLeastSquares::load(call.model(), classifier_.dictionary.atoms.rows)),
        options_{.forgetting = number_or(call, "forgetting", 0.999),
                 .inertia = call.number("inertia")} {}

  [[nodiscard]] const Classifier& classifier() const override { return classifier_; }

  void take(const StreamRow& row, std::span<double> support,
            const ColumnReasons& reasons) override {
    auto& dictionary = classifier_.dictionary;
    const auto code = omp_once(dictionary.atoms, row.signal, dictionary.sparsity);
    classifier_.judge(row.row, row.signal, code, 0, support, reasons);
    if (!row.teaches || code.count[0] == 0) return;
    const auto label = row.label == LabelsView::unknown ? likeliest_class(support) : row.label;
    if (label == LabelsView::unknown) return;
    toddle(dictionary, history_, row.signal, code, label, options_);
    classifier_.seen[label] = 1;
  }

  void save(WritableArrays& model) const override {
    classifier_.save(model);
    history_.save(model);
  }

 private:
  HeadClassifier classifier_;
  RecursiveLeastSquares history_;
  ToddlerOptions options_;
};

}  // namespace

void prepare_paper_learner(const Call& call, const Signals& signals) {
  // Starting from the labelled rows' codes makes a new row count as one among them.
  auto model = call.model();
  const auto dictionary = HeadClassifier(model).dictionary;
  const auto training =
      training_signals(signals, call.input("labels").labels().label, signals.size(), call.seed());
  const auto stacked = stack_signals(dictionary, training.signals, training.labels);
  const auto codes = Omp(dictionary.pack(), dictionary.sparsity).encode(stacked, workers_of(call));
  RecursiveLeastSquares{inverse_code_gram(codes, dictionary.atoms.rows, 1)}.save(model);
}

std::unique_ptr<StreamLearner> open_paper_learner(const Call& call) {
  return std::make_unique<PaperLearner>(call);
}

}  // namespace graphad::dictionary
