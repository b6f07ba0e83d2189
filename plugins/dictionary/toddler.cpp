#include "plugins/dictionary/toddler.hpp"

#include <fmt/core.h>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {
namespace {

/// `unknown` if the row is undecided.
std::int32_t likeliest_class(std::span<const double> support) {
  const auto top = std::ranges::max_element(support);
  return *top > 0 ? std::int32_t(top - support.begin()) : LabelsView::unknown;
}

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

void save_history(const RecursiveLeastSquares& history, WritableArrays& model) {
  model.put_matrix("history", history.inverse.view());
  model.put_scalar("turn", history.turn);
}

/// Starting from the labelled rows' codes makes a new row count as one among them.
RecursiveLeastSquares initial_history(const Call& call, const Signals& signals,
                                      const LabelledDictionary& dictionary) {
  const auto training = LabelledRows::of(call.input("labels").labels().label);
  const auto stacked = stack_signals(dictionary, signals.take(training.rows), training.labels);
  const auto codes = Omp(dictionary.pack(), dictionary.sparsity).encode(stacked, workers_of(call));
  return {inverse_code_gram(codes, dictionary.atoms.rows, 1)};
}

Classifier fitted_classifier(const Call& call) {
  if (call.learning()) {
    throw Error("needs_model",
                "a stream starts from a classifier; fit a model on labelled rows, and give that");
  }
  return Classifier::load(call.model());
}

}  // namespace

void run_toddler(const Call& call) {
  const auto signals = Signals::of(call);
  auto scores = call.output("scores");
  const auto support = classify_table(call, signals, scores);
  auto model = call.model();
  const auto classifier = Classifier::load(model);
  if (call.learning()) save_history(initial_history(call, signals, classifier.dictionary), model);
  write_predictions(support, model.texts("classes"), classifier.positive, scores);
}

Toddler::Toddler(const Call& call) : classifier_(fitted_classifier(call)) {
  const auto model = call.model();
  const auto& atoms = classifier_.dictionary.atoms;
  preparation_ = Preparation::load(model, atoms.columns);
  const auto classes = model.texts("classes");
  for (Index c = 0; c < classes.size(); ++c) classes_.push_back(classes[c]);
  typical_ = take_column(model.matrix("typical", atoms.columns, 1), 0);
  history_ = {Matrix(model_matrix(model, "history", atoms.rows, atoms.rows)),
              model_count(model, "turn", atoms.rows - 1)};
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
  auto& dictionary = classifier_.dictionary;
  const Index rows = features.values.rows;
  if (features.values.columns != dictionary.atoms.columns) {
    throw Error("dimension_mismatch",
                fmt::format("the rows have {} columns, but the model has {}",
                            features.values.columns, dictionary.atoms.columns));
  }
  const auto given = given_labels(call, rows);
  const ToddlerOptions options{.forgetting = call.number("forgetting"),
                               .inertia = call.number("inertia")};
  const bool frozen = call.is("mode", "frozen");
  const bool guesses = call.is("mode", "online");

  auto scores = call.output("scores");
  const ColumnReasons reasons(features, typical_, scores);
  Matrix support(rows, dictionary.classes());
  std::vector<double> signal(features.values.columns);
  for (Index row = 0; row < rows; ++row) {
    if (row % 256 == 255) call.progress();
    preparation_.apply(features.values.row(row), signal);
    const auto code = omp_once(dictionary.atoms, signal, dictionary.sparsity);
    classifier_.judge(row, signal, code, 0, support.row(row), reasons);

    const bool guessed = guesses && given[row] == LabelsView::unknown;
    const auto label = guessed ? likeliest_class(support.row(row)) : given[row];
    if (frozen || label == LabelsView::unknown || code.count[0] == 0) continue;
    toddle(dictionary, history_, signal, code, label, options);
    classifier_.seen[label] = 1;
  }
  write_predictions(support, classes_, classifier_.positive, scores);
}

void Toddler::save(const Call& call) const {
  auto model = call.model();
  classifier_.save(model);
  preparation_.save(model);
  model.put_texts("classes", classes_);
  model.put_vector("typical", typical_);
  save_history(history_, model);
}

}  // namespace graphad::dictionary
