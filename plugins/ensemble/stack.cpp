#include <fmt/core.h>

#include <numeric>

#include "plugins/ensemble/diagnostics.hpp"
#include "plugins/ensemble/one_versus_rest.hpp"
#include "plugins/ensemble/steps.hpp"

namespace graphad::ensemble {
namespace {

std::string member_name(Index member) { return fmt::format("classifier{}", member); }

std::vector<double> base_rates_of(const TrainingSet& training, Index classes) {
  const double total = std::accumulate(training.weight.begin(), training.weight.end(), 0.0);
  std::vector<double> rates(classes);
  for (Index i = 0; i < training.size(); ++i)
    rates[training.label[i]] += training.weight[i] / total;
  return rates;
}

TrainingSet choose_training_set(const Call& call, const LabelsView& labels) {
  auto training = training_set_of(labels, call.integer("good_rows"), call.seed());
  if (training.labelled == 0) {
    throw Error("no_labels", "no row has a label to learn from; give some with --labels");
  }
  if (labels.classes.size() > 256) {
    throw Error("too_many_classes",
                fmt::format("the labels have {} classes, and at most 256 can be learnt; is the "
                            "label column the right one?",
                            labels.classes.size()));
  }
  if (training.count_of(training.label[0]) == training.size() && call.flag("warn_of_one_class")) {
    call.warn("one_class", fmt::format("every label is \"{}\", so the labels teach nothing yet",
                                       labels.classes[training.label[0]]));
  }
  return training;
}

ClassifierOptions classifier_options(const Call& call) {
  return {.penalty = call.number("penalty"),
          .boosting = {.trees = call.integer("trees"),
                       .depth = call.integer("depth"),
                       .rate = call.number("rate"),
                       .seed = call.seed()}};
}

void save_fitted(WritableArrays& model, FoldModels& fitted) {
  auto& classifiers = fitted.models.back();
  for (Index member = 0; member < classifiers.size(); ++member) {
    classifiers[member].save(model, member_name(member));
  }
  model.put_scalar("trees_share", fitted.weighing.trees_share);
  model.put_scalar("prior_weight", fitted.weighing.prior_weight);
  model.put_scalar("prior_centre", fitted.weighing.prior_centre);
}

/// With no folds.
FoldModels load_fitted(const Arrays& model, const DesignMatrix& design) {
  const Index classes = model.texts("classes").size();
  const auto positive = model.scalar<std::int32_t>("positive");
  const Weighing weighing{model.scalar("trees_share"), model.scalar("prior_weight"),
                          model.scalar("prior_centre")};
  const auto within = [](double x, double most) { return x >= 0 && x <= most; };
  if (classes == 0 || positive < -1 || positive >= classes || !within(weighing.trees_share, 1) ||
      !within(weighing.prior_weight, 1) || !within(weighing.prior_centre, 100)) {
    throw Error("bad_model", "the model's classes or weights are damaged; fit it again");
  }
  OneVersusRest classifiers(classes, positive);
  for (Index member = 0; member < classifiers.size(); ++member) {
    classifiers[member] = Classifier::load(model, member_name(member), design.width());
  }
  return {{classifiers}, {}, weighing};
}

/// Each row is judged by classifiers that have not seen its label.
void write_evidence(const Call& call, const DesignMatrix& design, const FoldModels& fitted,
                    std::span<const std::int32_t> trained_on) {
  std::vector<const OneVersusRest*> judges(design.rows(), &fitted.models.back());
  for (std::size_t i = 0; i < trained_on.size(); ++i) {
    judges[trained_on[i]] = &fitted.models[fitted.fold[i]];
  }
  const auto classes = call.model().texts("classes");
  auto output = call.output("evidence");
  output.put_texts("classes", classes);
  output.put_scalar("positive", call.model().scalar<std::int32_t>("positive"));
  const auto chances = output.add_matrix("values", design.rows(), classes.size());
  const auto why = design.causes().attach_to(output, design.rows());
  workers_of(call).for_blocks(design.rows(), 512, [&](Block block) {
    OneVersusRest::Scratch scratch;
    for (Index row = block.begin; row < block.end; ++row) {
      judges[row]->judge(design, row, fitted.weighing, chances.row(row), why, scratch);
    }
  });
}

/// The chances of the rows that were learnt from, each by the classifiers that left it out; 0
/// elsewhere.
Matrix cross_validate(const DesignMatrix& design, const FoldModels& fitted,
                      const TrainingSet& training, Index classes, const Workers& workers) {
  Matrix chances(design.rows(), classes);
  workers.for_blocks(training.size(), 512, [&](Block block) {
    OneVersusRest::Scratch scratch;
    for (Index i = block.begin; i < block.end; ++i) {
      const auto row = training.row[i];
      fitted.models[fitted.fold[i]].predict(design, row, fitted.weighing, chances.row(row),
                                            scratch);
    }
  });
  return chances;
}

void learn_stack(const Call& call) {
  const auto labels = call.input("labels").labels();
  const auto training = choose_training_set(call, labels);
  auto model = call.model();
  model.put_texts("classes", labels.classes);
  model.put_scalar("positive", labels.positive);
  DesignMatrix::learn(call, base_rates_of(training, labels.classes.size()));
  const DesignMatrix design(call, DesignMatrix::Purpose::learning);
  auto fitted = fit_folds(design, training, labels, call.integer("folds"), classifier_options(call),
                          workers_of(call));
  save_fitted(model, fitted);

  write_evidence(call, DesignMatrix(call), fitted, training.row);
  call.note("xgboost", xgboost_version());
  call.note("trees_share", fitted.weighing.trees_share);
  const auto held_out =
      cross_validate(design, fitted, training, labels.classes.size(), workers_of(call));
  note_cross_validation(call, training, labels.positive, held_out);
  warn_of_leaks(call, training, labels.positive);
}

}  // namespace

void run_stack(const Call& call) {
  if (call.learning()) {
    learn_stack(call);
  } else {
    const DesignMatrix design(call);
    write_evidence(call, design, load_fitted(call.model(), design), {});
  }
}

}  // namespace graphad::ensemble
