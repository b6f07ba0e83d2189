#include <fmt/core.h>

#include <numeric>

#include "plugins/ensemble/diagnostics.hpp"
#include "plugins/ensemble/panel.hpp"
#include "plugins/ensemble/steps.hpp"

namespace graphad::ensemble {
namespace {

std::string member_name(Index member) { return fmt::format("classifier{}", member); }

std::vector<double> base_rates_of(const Lessons& lessons, Index classes) {
  const double total = std::accumulate(lessons.weight.begin(), lessons.weight.end(), 0.0);
  std::vector<double> rates(classes);
  for (Index i = 0; i < lessons.size(); ++i) rates[lessons.label[i]] += lessons.weight[i] / total;
  return rates;
}

Lessons choose_lessons(const Call& call, const LabelsView& labels) {
  auto lessons = lessons_of(labels, call.integer("good_rows"), call.seed());
  if (lessons.labelled == 0) {
    throw Error("no_labels", "no row has a label to learn from; give some with --labels");
  }
  if (labels.classes.size() > 256) {
    throw Error("too_many_classes",
                fmt::format("the labels have {} classes, and at most 256 can be learnt; is the "
                            "label column the right one?",
                            labels.classes.size()));
  }
  if (lessons.count_of(lessons.label[0]) == lessons.size()) {
    call.warn("one_class", fmt::format("every label is \"{}\", so the labels teach nothing yet",
                                       labels.classes[lessons.label[0]]));
  }
  return lessons;
}

ClassifierOptions classifier_options(const Call& call) {
  return {.penalty = call.number("penalty"),
          .boosting = {.trees = call.integer("trees"),
                       .depth = call.integer("depth"),
                       .rate = call.number("rate"),
                       .seed = call.seed()}};
}

void save_training(WritableArrays& model, Training& training) {
  auto& panel = training.panels.back();
  for (Index member = 0; member < panel.size(); ++member) {
    panel[member].save(model, member_name(member));
  }
  model.put_scalar("trees_share", training.weighing.trees_share);
  model.put_scalar("prior_weight", training.weighing.prior_weight);
  model.put_scalar("prior_centre", training.weighing.prior_centre);
}

/// A training of no folds.
Training load_training(const Arrays& model, const Clues& clues) {
  const Index classes = model.texts("classes").size();
  const auto positive = model.scalar<std::int32_t>("positive");
  const Weighing weighing{model.scalar("trees_share"), model.scalar("prior_weight"),
                          model.scalar("prior_centre")};
  const auto within = [](double x, double most) { return x >= 0 && x <= most; };
  if (classes == 0 || positive < -1 || positive >= classes || !within(weighing.trees_share, 1) ||
      !within(weighing.prior_weight, 1) || !within(weighing.prior_centre, 100)) {
    throw Error("bad_model", "the model's classes or weights are damaged; fit it again");
  }
  Panel panel(classes, positive);
  for (Index member = 0; member < panel.size(); ++member) {
    panel[member] = Classifier::load(model, member_name(member), clues.width());
  }
  return {{panel}, {}, weighing};
}

/// Each row is judged by a panel that has not seen its label.
void write_evidence(const Call& call, const Clues& clues, const Training& training,
                    std::span<const std::int32_t> taught) {
  std::vector<const Panel*> judges(clues.rows(), &training.panels.back());
  for (std::size_t i = 0; i < taught.size(); ++i) {
    judges[taught[i]] = &training.panels[training.fold[i]];
  }
  const auto classes = call.model().texts("classes");
  auto output = call.output("evidence");
  output.put_texts("classes", classes);
  output.put_scalar("positive", call.model().scalar<std::int32_t>("positive"));
  const auto chances = output.add_matrix("values", clues.rows(), classes.size());
  const auto why = clues.causes().attach_to(output, clues.rows());
  workers_of(call).for_blocks(clues.rows(), 512, [&](Block block) {
    Panel::Scratch scratch;
    for (Index row = block.begin; row < block.end; ++row) {
      judges[row]->judge(clues, row, training.weighing, chances.row(row), why, scratch);
    }
  });
}

/// The chances of the rows that were learnt from, each by the panel that left it out; 0 elsewhere.
Matrix cross_validate(const Clues& clues, const Training& training, const Lessons& lessons,
                      Index classes, const Workers& workers) {
  Matrix chances(clues.rows(), classes);
  workers.for_blocks(lessons.size(), 512, [&](Block block) {
    Panel::Scratch scratch;
    for (Index i = block.begin; i < block.end; ++i) {
      const auto row = lessons.row[i];
      training.panels[training.fold[i]].predict(clues, row, training.weighing, chances.row(row),
                                                scratch);
    }
  });
  return chances;
}

void learn_stack(const Call& call) {
  const auto labels = call.input("labels").labels();
  const auto lessons = choose_lessons(call, labels);
  auto model = call.model();
  model.put_texts("classes", labels.classes);
  model.put_scalar("positive", labels.positive);
  Clues::learn(call, base_rates_of(lessons, labels.classes.size()));
  const Clues clues(call, Clues::Purpose::learning);
  auto training = train_panels(clues, lessons, labels, call.integer("folds"),
                               classifier_options(call), workers_of(call));
  save_training(model, training);

  write_evidence(call, Clues(call), training, lessons.row);
  call.note("trees_share", training.weighing.trees_share);
  const auto held_out =
      cross_validate(clues, training, lessons, labels.classes.size(), workers_of(call));
  note_cross_validation(call, lessons, labels.positive, held_out);
  warn_of_leaks(call, lessons, labels.positive);
}

}  // namespace

void run_stack(const Call& call) {
  if (call.learning()) {
    learn_stack(call);
  } else {
    const Clues clues(call);
    write_evidence(call, clues, load_training(call.model(), clues), {});
  }
}

}  // namespace graphad::ensemble
