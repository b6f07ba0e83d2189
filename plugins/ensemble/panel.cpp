#include "plugins/ensemble/panel.hpp"

#include <numeric>

#include "plugins/ensemble/logistic.hpp"
#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

double uncertain(double chance) { return std::clamp(chance, 1e-12, 1 - 1e-12); }

Examples examples_of(const Matrix& rows, const Lessons& lessons, std::span<const std::int32_t> fold,
                     Index left_out, std::int32_t subject) {
  std::vector<Index> sizes(std::ranges::max(lessons.label) + 1);
  for (const auto label : lessons.label) ++sizes[label];
  // Without the only row of a class, the rest of its fold would be judged by no knowledge of it.
  const auto only_one = [&](std::int32_t label) { return sizes[label] == 1; };
  Examples examples;
  std::vector<std::int32_t> used;
  for (std::int32_t i = 0; i < lessons.size(); ++i) {
    if (fold[i] == left_out && !only_one(lessons.label[i])) continue;
    used.push_back(i);
    examples.inside.push_back(std::uint8_t(lessons.label[i] == subject));
    examples.weight.push_back(lessons.weight[i]);
  }
  examples.rows = take_rows(rows, used);
  return examples;
}

/// `held_out` has each member's opinions of each lesson.
double likeliest_trees_share(std::span<const Opinions> held_out, const Lessons& lessons,
                             const Panel& panel) {
  std::pair best{-HUGE_VAL, 0.5};
  for (int tenths = 1; tenths <= 9; ++tenths) {
    const double share = tenths / 10.0;
    double likelihood = std::log(share * (1 - share));  // Leans to the middle where labels are few.
    for (Index member = 0; member < panel.size(); ++member) {
      for (Index i = 0; i < lessons.size(); ++i) {
        const double chance = uncertain(held_out[member * lessons.size() + i].blend(share));
        const bool inside = lessons.label[i] == panel.class_of(member);
        likelihood += lessons.weight[i] * std::log(inside ? chance : 1 - chance);
      }
    }
    best = std::max(best, {likelihood, share});
  }
  return best.second;
}

void weigh_prior(const Clues& clues, const Lessons& lessons, const LabelsView& labels,
                 Weighing& weighing) {
  constexpr double few = 10;
  if (!clues.has_prior() || labels.classes.size() != 2 || labels.positive < 0) return;
  const auto bad = double(lessons.count_of(labels.positive));
  if (lessons.presumed() == 0 && bad > 0) return;
  weighing.prior_weight = few / std::max(bad, few);
  for (Index i = 0; i < lessons.size(); ++i) {
    if (lessons.label[i] != labels.positive) continue;
    weighing.prior_centre += clues.prior(lessons.row[i]) / bad;
  }
}

}  // namespace

Panel::Panel(Index classes, std::int32_t positive)
    : classes_(classes), positive_(positive), classifiers_(classes == 2 ? 1 : classes) {}

std::int32_t Panel::class_of(Index member) const {
  return classes_ == 2 ? std::int32_t(positive_ != 0) : std::int32_t(member);
}

void Panel::predict(const Clues& clues, Index row, const Weighing& weighing,
                    std::span<double> chances, Scratch& scratch) const {
  scratch.clues.resize(clues.width());
  scratch.pushes.resize(size());
  clues.read(row, scratch.clues);
  for (Index member = 0; member < size(); ++member) {
    const auto opinions = classifiers_[member].judge(scratch.clues, scratch.pushes[member]);
    chances[class_of(member)] = uncertain(opinions.blend(weighing.trees_share));
  }
  if (classes_ == 2) {
    const double shift = weighing.prior_weight * (clues.prior(row) - weighing.prior_centre);
    const double log_odds = log_odds_of(chances[class_of(0)]) + shift;
    chances[class_of(0)] = sigmoid(log_odds);
    chances[1 - class_of(0)] = sigmoid(-log_odds);
  } else {
    const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
    for (double& chance : chances) chance /= total;
  }
}

void Panel::judge(const Clues& clues, Index row, const Weighing& weighing,
                  std::span<double> chances, const Contributions& why, Scratch& scratch) const {
  predict(clues, row, weighing, chances, scratch);
  const auto likeliest = std::int32_t(std::ranges::max_element(chances) - chances.begin());
  explain(clues, row, weighing, positive_ >= 0 ? positive_ : likeliest, scratch);
  scratch.tally.write(why, row);
}

void Panel::explain(const Clues& clues, Index row, const Weighing& weighing, std::int32_t subject,
                    Scratch& scratch) const {
  constexpr double negligible = 0.02;
  const Index member = classes_ == 2 ? 0 : subject;
  const double sign = class_of(member) == subject ? 1 : -1;
  const auto& pushes = scratch.pushes[member];
  const auto columns = classifiers_[member].columns();
  auto& parts = scratch.parts;
  parts.resize(columns.size());
  const double from_prior = weighing.prior_weight * clues.prior(row);
  double total = from_prior;
  for (std::size_t j = 0; j < parts.size(); ++j) {
    parts[j] = sign * Opinions{pushes.linear[j], pushes.trees[j]}.blend(weighing.trees_share);
    total += std::max(parts[j], 0.0);
  }
  if (from_prior > 0) clues.credit(row, clues.width() - 1, from_prior / total, scratch.tally);
  for (std::size_t j = 0; j < parts.size(); ++j) {
    if (parts[j] > negligible * total)
      clues.credit(row, columns[j], parts[j] / total, scratch.tally);
  }
}

Training train_panels(const Clues& clues, const Lessons& lessons, const LabelsView& labels,
                      Index folds, const ClassifierOptions& options, const Workers& workers) {
  const Panel blank(labels.classes.size(), labels.positive);
  Training training{std::vector(folds + 1, blank),
                    stratified_folds(lessons.label, folds, options.boosting.seed)};
  const auto rows = clues.take(lessons.row);
  std::vector<Opinions> held_out(blank.size() * lessons.size());
  workers.for_each((folds + 1) * blank.size(), [&](Index task) {
    const Index left_out = folds - task / blank.size();  // The largest task first.
    const Index member = task % blank.size();
    auto& classifier = training.panels[left_out][member];
    classifier =
        Classifier::fit(examples_of(rows, lessons, training.fold, left_out, blank.class_of(member)),
                        options, workers.serial());
    Classifier::Pushes pushes;
    for (Index i = 0; i < lessons.size(); ++i) {
      if (training.fold[i] != left_out) continue;
      held_out[member * lessons.size() + i] = classifier.judge(rows.row(i), pushes);
    }
  });
  training.weighing.trees_share = likeliest_trees_share(held_out, lessons, blank);
  weigh_prior(clues, lessons, labels, training.weighing);
  return training;
}

}  // namespace graphad::ensemble
