#include "plugins/dictionary/toddler.hpp"

#include <fmt/core.h>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {
namespace {

void write_predictions(ConstMatrix support, TextView classes, std::int32_t positive,
                       WritableArrays& scores) {
  const auto score = scores.add_vector("score", support.rows);
  Texts predicted;
  for (Index row = 0; row < support.rows; ++row) {
    const auto likeliest = likeliest_class(support.row(row));
    if (likeliest == LabelsView::unknown) {
      score[row] = std::nan("");
      predicted.push_back("");
    } else {
      score[row] = positive >= 0 ? support(row, positive) : 1 - support(row, likeliest);
      predicted.push_back(classes[likeliest]);
    }
  }
  scores.put_texts("column.predicted", predicted);
}

std::unique_ptr<StreamLearner> open_learner(const Call& call) {
  if (call.learning()) {
    throw Error("needs_model",
                "a stream starts from a classifier; fit a model on labelled rows, and give that");
  }
  return LogisticClassifier::is_in(call.model()) ? open_gated_learner(call)
                                                 : open_paper_learner(call);
}

}  // namespace

void run_toddler(const Call& call) {
  const auto signals = classifier_signals(call);
  auto scores = call.output("scores");
  const auto [support, errors] = classify_table(call, signals, scores);
  const auto model = call.model();
  if (call.learning() && LogisticClassifier::is_in(model)) {
    prepare_gated_learner(call, signals, errors);
  } else if (call.learning()) {
    prepare_paper_learner(call, signals);
  }
  write_predictions(support, model.texts("classes"), model.scalar<std::int32_t>("positive"),
                    scores);
}

Toddler::Toddler(const Call& call) : learner_(open_learner(call)) {
  const auto model = call.model();
  const Index columns = learner_->classifier().columns();
  preparation_ = Preparation::load(model, columns);
  const auto classes = model.texts("classes");
  for (Index c = 0; c < classes.size(); ++c) classes_.push_back(classes[c]);
  typical_ = take_column(model.matrix("typical", columns, 1), 0);
}

std::vector<std::int32_t> Toddler::given_labels(const Call& call, Index rows) const {
  std::vector<std::int32_t> given(rows, LabelsView::unknown);
  if (!call.has("labels")) return given;
  const auto labels = call.input("labels").labels();
  for (Index row = 0; row < rows; ++row) {
    if (labels.label[row] == LabelsView::unknown) continue;
    const auto name = labels.classes[labels.label[row]];
    given[row] = std::int32_t(classes_.view().find(name));
    if (given[row] != LabelsView::unknown) continue;
    call.warn("unknown_class",
              fmt::format(R"(the model has no class "{}", so its rows count as unlabelled; fit )"
                          "again to add it",
                          name));
  }
  return given;
}

void Toddler::push(const Call& call) {
  const auto features = call.input("features").features();
  const Index rows = features.values.rows;
  require_columns(features.values.columns, learner_->classifier().columns());
  const auto given = given_labels(call, rows);
  const bool frozen = call.is("mode", "frozen");
  const bool guesses = call.is("mode", "online");

  auto scores = call.output("scores");
  const ColumnReasons reasons(features, typical_, scores);
  Matrix support(rows, classes_.size());
  std::vector<double> signal(features.values.columns);
  for (Index row = 0; row < rows; ++row) {
    if (row % 256 == 255) call.progress();
    preparation_.apply(features.values.row(row), signal);
    const bool teaches = guesses || (!frozen && given[row] != LabelsView::unknown);
    learner_->take({row, signal, given[row], teaches}, support.row(row), reasons);
  }
  learner_->report(call);
  write_predictions(support, classes_, learner_->classifier().positive, scores);
}

void Toddler::save(const Call& call) const {
  auto model = call.model();
  learner_->save(model);
  preparation_.save(model);
  model.put_texts("classes", classes_);
  model.put_vector("typical", typical_);
}

}  // namespace graphad::dictionary
