#include "plugins/dictionary/classifier.hpp"

#include <fmt/core.h>

#include "plugins/dictionary/checks.hpp"

namespace graphad::dictionary {
namespace {

std::vector<Index> class_sizes(std::span<const std::int32_t> label, Index classes) {
  std::vector<Index> sizes(classes);
  for (const auto c : label) {
    if (c != LabelsView::unknown) ++sizes[c];
  }
  return sizes;
}

LcKsvdOptions classifier_options(const Call& call, const LabelsView& labels, Index columns) {
  const Index classes = labels.classes.size();
  const auto sizes = class_sizes(labels.label, classes);
  if (classes - std::ranges::count(sizes, 0) < 2) {
    throw Error("one_class",
                "the labelled rows that reach this step must hold at least two classes; label some "
                "rows of each");
  }
  // About twice as many atoms as columns, while each has a few labelled rows to learn from.
  const Index labelled =
      std::ssize(labels.label) - std::ranges::count(labels.label, LabelsView::unknown);
  const Index usual = std::min({2 * columns, labelled / 4, Index{128}}) / (classes + 1);
  const Index block = integer_or(call, "atoms_per_class", std::max<Index>(usual, 1));
  const Index atoms = (classes + 1) * block;
  require_atom_limit(atoms, "atoms_per_class");
  for (Index c = 0; c < classes; ++c) {
    if (sizes[c] >= block) continue;
    call.warn("small_class",
              fmt::format(R"(class "{}" has {} labelled rows for its {} atoms, and will seldom be )"
                          R"(recognised; label more, or lower "atoms_per_class")",
                          labels.classes[c], sizes[c], block));
  }
  return {.classes = classes,
          .block = block,
          .sparsity = sparsity_of(call, std::llround(std::sqrt(double(atoms))), atoms, columns),
          .iterations = call.integer("iterations"),
          .alpha = call.number("alpha"),
          .beta = call.number("beta")};
}

/// The rows of each fold, and a classifier that was fitted without them.
struct HeldOutFold {
  std::vector<std::int32_t> rows;
  Classifier classifier;
};

/// Saves the classifier of all labelled rows.
std::vector<HeldOutFold> fit_classifiers(const Call& call, const Signals& signals) {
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
    const auto training = LabelledRows::of(visible);
    Random random(call.seed(), f);
    auto& classifier = folds[f].classifier;
    classifier.dictionary =
        lc_ksvd(signals.take(training.rows), training.labels, options, random, workers.serial());
    classifier.positive = labels.positive;
    for (const Index size : class_sizes(visible, options.classes))
      classifier.seen.push_back(size > 0);
  });

  auto model = call.model();
  folds.back().classifier.save(model);
  model.put_texts("classes", labels.classes);
  call.note("atoms", double(folds.back().classifier.dictionary.atoms.rows));
  call.note("sparsity", double(options.sparsity));
  return folds;
}

}  // namespace

void Classifier::save(WritableArrays& model) const {
  model.put_matrix("atoms", dictionary.atoms.view());
  model.put_matrix("heads", dictionary.heads.view());
  model.put_vector("weights", std::array{dictionary.class_weight, dictionary.block_weight});
  model.put_scalar("sparsity", dictionary.sparsity);
  model.put_vector("seen", seen);
  model.put_scalar("positive", positive);
}

Classifier Classifier::load(const Arrays& model) {
  const Index classes = model.texts("classes").size();
  const auto atoms = model_matrix(model, "atoms", Arrays::any, Arrays::any);
  const auto weights = model_matrix(model, "weights", 2, 1).flat();
  const auto seen = model.vector<std::uint8_t>("seen", classes);
  const auto positive = model.scalar<std::int32_t>("positive");
  if (std::ranges::min(weights) <= 0) refuse_model("weights");
  if (std::ranges::count(seen, 0) == classes) refuse_model("seen");
  if (positive < LabelsView::unknown || positive >= classes) refuse_model("positive");
  return {{Matrix(atoms), Matrix(model_matrix(model, "heads", atoms.rows, 2 * classes + 1)),
           weights[0], weights[1], model_count(model, "sparsity")},
          {seen.begin(), seen.end()},
          positive};
}

void Classifier::judge(Index row, std::span<const double> signal, const SparseCodes& codes,
                       Index place, std::span<double> support, const ColumnReasons& reasons) const {
  dictionary.class_scores(codes, place, support);
  if (codes.count[place] == 0) return;
  for (std::size_t c = 0; c < seen.size(); ++c) {
    if (seen[c] == 0) support[c] = -std::numeric_limits<double>::infinity();
  }
  const auto likeliest = std::ranges::max_element(support) - support.begin();
  const double top = support[likeliest];
  double total = 0;
  // The scores estimate probabilities; with the factor 2 the softmax agrees with them near a tie.
  for (double& score : support) total += score = std::exp(2 * (score - top));
  for (double& share : support) share /= total;

  auto weights =
      dictionary.column_weights(codes.atoms_of(place), positive >= 0 ? positive : likeliest);
  reasons.explain_product(row, signal, weights);
}

LabelledRows LabelledRows::of(std::span<const std::int32_t> label) {
  LabelledRows labelled;
  for (std::int32_t row = 0; row < std::ssize(label); ++row) {
    if (label[row] == LabelsView::unknown) continue;
    labelled.rows.push_back(row);
    labelled.labels.push_back(label[row]);
  }
  return labelled;
}

Matrix classify_table(const Call& call, const Signals& signals, WritableArrays& output) {
  const auto folds = call.learning() ? fit_classifiers(call, signals) : std::vector<HeldOutFold>();
  const auto whole = Classifier::load(call.model());
  const ColumnReasons reasons(call, call.input("features").features(), output);
  const auto workers = workers_of(call);
  Matrix support(signals.size(), whole.dictionary.classes());

  std::vector<bool> held_out(signals.size());
  for (const auto& [rows, classifier] : folds) {
    const auto own = signals.take(rows);
    const auto codes =
        Omp(classifier.dictionary.atoms, classifier.dictionary.sparsity).encode(own, workers);
    for (Index i = 0; i < own.rows; ++i) {
      classifier.judge(rows[i], own.row(i), codes, i, support.row(rows[i]), reasons);
      held_out[rows[i]] = true;
    }
  }
  const Omp omp(whole.dictionary.atoms, whole.dictionary.sparsity);
  signals.for_blocks(workers, [&](Index first, ConstMatrix block) {
    const auto codes = omp.encode(block);
    for (Index i = 0, row = first; i < block.rows; ++i, ++row) {
      if (!held_out[row]) whole.judge(row, block.row(i), codes, i, support.row(row), reasons);
    }
  });
  return support;
}

}  // namespace graphad::dictionary
