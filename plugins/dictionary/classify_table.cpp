#include "plugins/dictionary/classify_table.hpp"

#include <fmt/core.h>

#include <numeric>

#include "plugins/dictionary/checks.hpp"
#include "support/classes.hpp"

namespace graphad::dictionary {
namespace {

std::vector<Index> class_sizes(std::span<const std::int32_t> label, Index classes) {
  std::vector<Index> sizes(classes);
  for (const auto c : label) {
    if (c != LabelsView::unknown) ++sizes[c];
  }
  return sizes;
}

/// Only while learning.
bool fits_paper_classifier(const Call& call) {
  return in_paper_form(call) ||
         call.input("labels").labels().classes.size() > LogisticClassifier::most_classes;
}

LcKsvdOptions classifier_options(const Call& call, const LabelsView& labels, Index columns) {
  const bool paper = fits_paper_classifier(call);
  const Index classes = labels.classes.size();
  const auto sizes = class_sizes(labels.label, classes);
  if (classes - std::ranges::count(sizes, 0) < 2) {
    throw Error("one_class",
                "the labelled rows that reach this step must hold at least two classes; label some "
                "rows of each");
  }
  if (paper && !in_paper_form(call)) {
    call.warn("many_classes",
              fmt::format(R"(with over {} classes "form" is "paper", which is less accurate on )"
                          "tables; merge rare classes if you can",
                          LogisticClassifier::most_classes));
  }
  // Each atom needs a few labelled rows to learn from.
  const Index most = std::min<Index>(std::reduce(sizes.begin(), sizes.end()) / 4, 128);
  const Index usual = paper ? std::min(2 * columns, most) / (classes + 1)
                            : std::min<Index>(16, most / (classes + 1));
  const Index block = integer_or(call, "atoms_per_class", std::max<Index>(usual, 1));
  const Index atoms = (classes + 1) * block;
  require_atom_limit(atoms, "atoms_per_class");
  for (Index c = 0; c < classes; ++c) {
    if (sizes[c] >= (paper ? block : 1)) continue;
    call.warn("small_class",
              fmt::format(R"(class "{}" has {} labelled rows for its {} atoms, and will seldom be )"
                          R"(recognised; label more, or lower "atoms_per_class")",
                          labels.classes[c], sizes[c], block));
  }
  // With the paper's weights, the labels outweigh a table's signal.
  return {.classes = classes,
          .block = block,
          .sparsity =
              sparsity_of(call, paper ? std::llround(std::sqrt(double(atoms))) : 3, atoms, columns),
          .block_iterations = paper ? 20 : 10,
          .iterations = integer_or(call, "iterations", paper ? 50 : 20),
          .alpha = number_or(call, "alpha", paper ? 4 : 1),
          .beta = number_or(call, "beta", paper ? 16 : 0.01)};
}

/// The rows of each fold, and a classifier that was fitted without them.
struct HeldOutFold {
  std::vector<std::int32_t> rows;
  std::unique_ptr<Classifier> classifier;
};

/// Saves the classifier of all labelled rows.
std::vector<HeldOutFold> fit_classifiers(const Call& call, const Signals& signals) {
  const bool paper = fits_paper_classifier(call);
  const auto labels = call.input("labels").labels();
  const auto options = classifier_options(call, labels, signals.varying_columns());
  const Index count = call.integer("folds");
  const auto fold_of = stratified_folds(labels.label, count, call.seed());
  const auto workers = workers_of(call);

  // The last fold holds no rows.
  std::vector<HeldOutFold> folds(count + 1);
  workers.for_each(count + 1, [&](Index f) {
    std::vector<std::int32_t> visible(labels.label.begin(), labels.label.end());
    for (std::int32_t row = 0; row < signals.size(); ++row) {
      if (fold_of[row] != f) continue;
      visible[row] = LabelsView::unknown;
      folds[f].rows.push_back(row);
    }
    const auto training = training_signals(
        signals, visible, paper ? signals.size() : logistic_rows_of_a_class, call.seed());
    Random random(call.seed(), f);
    auto& classifier = folds[f].classifier;
    if (paper) {
      classifier = std::make_unique<HeadClassifier>();
      classifier->dictionary =
          lc_ksvd(training.signals, training.labels, options, random, workers.serial());
    } else {
      classifier =
          std::make_unique<LogisticClassifier>(training, options, random, workers.serial());
    }
    classifier->positive = labels.positive;
    for (const Index size : class_sizes(visible, options.classes)) {
      classifier->seen.push_back(size > 0);
    }
  });

  auto model = call.model();
  folds.back().classifier->save(model);
  model.put_texts("classes", labels.classes);
  call.note("atoms", double(folds.back().classifier->dictionary.atoms.rows));
  call.note("sparsity", double(options.sparsity));
  return folds;
}

}  // namespace

Signals classifier_signals(const Call& call) {
  if (!call.learning() || fits_paper_classifier(call)) return Signals::of(call, RowLength::unit);
  return Signals::of(call, RowLength::kept);
}

TrainingSignals training_signals(const Signals& signals, std::span<const std::int32_t> label,
                                 Index most_of_a_class, std::uint64_t seed) {
  std::vector<std::int32_t> rows;
  std::vector<double> weight_of_class;
  Random random(seed);
  const Index classes = label.empty() ? 0 : std::ranges::max(label) + 1;
  for (const auto& members : rows_by_class(label, classes)) {
    const auto sample = random.sample(std::ssize(members), most_of_a_class);
    for (const auto member : sample) rows.push_back(members[member]);
    weight_of_class.push_back(sample.empty() ? 0 : double(members.size()) / double(sample.size()));
  }
  std::ranges::sort(rows);
  TrainingSignals training{signals.take(rows), {}, {}};
  for (const auto row : rows) {
    training.labels.push_back(label[row]);
    training.weight.push_back(weight_of_class[label[row]]);
  }
  return training;
}

Classified classify_table(const Call& call, const Signals& signals, WritableArrays& output) {
  const auto folds = call.learning() ? fit_classifiers(call, signals) : std::vector<HeldOutFold>();
  const auto whole = Classifier::load(call.model());
  require_columns(signals.dimension(), whole->columns());
  const ColumnReasons reasons(call, call.input("features").features(), output);
  Classified result{Matrix(signals.size(), whole->dictionary.classes()),
                    std::vector<double>(signals.size())};

  const auto judge_rows = [&](const Classifier& classifier, std::span<const std::int32_t> rows) {
    const auto judge = classifier.batch_judge();
    workers_of(call).for_blocks(std::ssize(rows), signals.block_size(), [&](Block block) {
      const auto some = rows.subspan(block.begin, block.end - block.begin);
      judge({some, signals.take(some), result.support.view(), result.error, reasons});
    });
  };
  std::vector<bool> held_out(signals.size());
  for (const auto& [rows, classifier] : folds) {
    judge_rows(*classifier, rows);
    for (const auto row : rows) held_out[row] = true;
  }
  std::vector<std::int32_t> others(signals.size());
  std::iota(others.begin(), others.end(), 0);
  std::erase_if(others, [&](Index row) { return bool(held_out[row]); });
  judge_rows(*whole, others);
  return result;
}

}  // namespace graphad::dictionary
