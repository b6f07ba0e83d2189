#include "plugins/ensemble/one_versus_rest.hpp"

#include <numeric>

#include "linalg/logistic.hpp"
#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

double uncertain(double chance) { return std::clamp(chance, 1e-12, 1 - 1e-12); }

Examples examples_of(const Matrix& rows, const TrainingSet& training,
                     std::span<const std::int32_t> fold, Index left_out, std::int32_t subject) {
  std::vector<Index> sizes(std::ranges::max(training.label) + 1);
  for (const auto label : training.label) ++sizes[label];
  // Without the only row of a class, the rest of its fold would be judged by no knowledge of it.
  const auto only_one = [&](std::int32_t label) { return sizes[label] == 1; };
  Examples examples;
  std::vector<std::int32_t> used;
  for (std::int32_t i = 0; i < training.size(); ++i) {
    if (fold[i] == left_out && !only_one(training.label[i])) continue;
    used.push_back(i);
    examples.inside.push_back(std::uint8_t(training.label[i] == subject));
    examples.weight.push_back(training.weight[i]);
  }
  examples.rows = take_rows(rows, used);
  return examples;
}

/// `held_out` has each member's chances for each training row.
double likeliest_trees_share(std::span<const Chances> held_out, const TrainingSet& training,
                             const OneVersusRest& classifiers) {
  std::pair best{-HUGE_VAL, 0.5};
  for (int tenths = 1; tenths <= 9; ++tenths) {
    const double share = tenths / 10.0;
    double likelihood = std::log(share * (1 - share));  // Leans to the middle where labels are few.
    for (Index member = 0; member < classifiers.size(); ++member) {
      for (Index i = 0; i < training.size(); ++i) {
        const double chance = uncertain(held_out[member * training.size() + i].blend(share));
        const bool inside = training.label[i] == classifiers.class_of(member);
        likelihood += training.weight[i] * std::log(inside ? chance : 1 - chance);
      }
    }
    best = std::max(best, {likelihood, share});
  }
  return best.second;
}

void weigh_prior(const DesignMatrix& design, const TrainingSet& training, const LabelsView& labels,
                 Weighing& weighing) {
  constexpr double few = 10;
  if (!design.has_prior() || labels.classes.size() != 2 || labels.positive < 0) return;
  const auto bad = double(training.count_of(labels.positive));
  if (training.presumed() == 0 && bad > 0) return;
  weighing.prior_weight = few / std::max(bad, few);
  for (Index i = 0; i < training.size(); ++i) {
    if (training.label[i] != labels.positive) continue;
    weighing.prior_centre += design.prior(training.row[i]) / bad;
  }
}

}  // namespace

OneVersusRest::OneVersusRest(Index classes, std::int32_t positive)
    : classes_(classes), positive_(positive), classifiers_(classes == 2 ? 1 : classes) {}

std::int32_t OneVersusRest::class_of(Index member) const {
  return classes_ == 2 ? std::int32_t(positive_ != 0) : std::int32_t(member);
}

void OneVersusRest::predict(const DesignMatrix& design, Index row, const Weighing& weighing,
                            std::span<double> chances, Scratch& scratch) const {
  scratch.row.resize(design.width());
  scratch.attributions.resize(size());
  design.read(row, scratch.row);
  for (Index member = 0; member < size(); ++member) {
    const auto learners = classifiers_[member].judge(scratch.row, scratch.attributions[member]);
    chances[class_of(member)] = uncertain(learners.blend(weighing.trees_share));
  }
  if (classes_ == 2) {
    const double shift = weighing.prior_weight * (design.prior(row) - weighing.prior_centre);
    const double log_odds = log_odds_of(chances[class_of(0)]) + shift;
    chances[class_of(0)] = sigmoid(log_odds);
    chances[1 - class_of(0)] = sigmoid(-log_odds);
  } else {
    const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
    for (double& chance : chances) chance /= total;
  }
}

void OneVersusRest::judge(const DesignMatrix& design, Index row, const Weighing& weighing,
                          std::span<double> chances, const Contributions& why,
                          Scratch& scratch) const {
  predict(design, row, weighing, chances, scratch);
  const auto likeliest = std::int32_t(std::ranges::max_element(chances) - chances.begin());
  explain(design, row, weighing, positive_ >= 0 ? positive_ : likeliest, scratch);
  scratch.tally.write(why, row);
}

void OneVersusRest::explain(const DesignMatrix& design, Index row, const Weighing& weighing,
                            std::int32_t subject, Scratch& scratch) const {
  constexpr double negligible = 0.02;
  const Index member = classes_ == 2 ? 0 : subject;
  const double sign = class_of(member) == subject ? 1 : -1;
  const auto& attributions = scratch.attributions[member];
  const auto columns = classifiers_[member].columns();
  auto& parts = scratch.parts;
  parts.resize(columns.size());
  const double from_prior = weighing.prior_weight * design.prior(row);
  double total = from_prior;
  for (std::size_t j = 0; j < parts.size(); ++j) {
    parts[j] =
        sign * Chances{attributions.linear[j], attributions.trees[j]}.blend(weighing.trees_share);
    total += std::max(parts[j], 0.0);
  }
  if (from_prior > 0) design.credit(row, design.width() - 1, from_prior / total, scratch.tally);
  for (std::size_t j = 0; j < parts.size(); ++j) {
    if (parts[j] > negligible * total)
      design.credit(row, columns[j], parts[j] / total, scratch.tally);
  }
}

FoldModels fit_folds(const DesignMatrix& design, const TrainingSet& training,
                     const LabelsView& labels, Index folds, const ClassifierOptions& options,
                     const Workers& workers) {
  const OneVersusRest blank(labels.classes.size(), labels.positive);
  FoldModels fitted{std::vector(folds + 1, blank),
                    stratified_folds(training.label, folds, options.boosting.seed)};
  const auto rows = design.take(training.row);
  std::vector<Chances> held_out(blank.size() * training.size());
  workers.for_each((folds + 1) * blank.size(), [&](Index task) {
    const Index left_out = folds - task / blank.size();  // The largest task first.
    const Index member = task % blank.size();
    auto& classifier = fitted.models[left_out][member];
    classifier =
        Classifier::fit(examples_of(rows, training, fitted.fold, left_out, blank.class_of(member)),
                        options, workers.serial());
    Classifier::Attributions attributions;
    for (Index i = 0; i < training.size(); ++i) {
      if (fitted.fold[i] != left_out) continue;
      held_out[member * training.size() + i] = classifier.judge(rows.row(i), attributions);
    }
  });
  fitted.weighing.trees_share = likeliest_trees_share(held_out, training, blank);
  weigh_prior(design, training, labels, fitted.weighing);
  return fitted;
}

}  // namespace graphad::ensemble
