#include "plugins/dictionary/classifier.hpp"

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/logistic_classifier.hpp"

namespace graphad::dictionary {

void Classifier::save(WritableArrays& model) const {
  model.put_matrix("atoms", dictionary.atoms.view());
  model.put_matrix("heads", dictionary.heads.view());
  model.put_vector("weights", std::array{dictionary.class_weight, dictionary.block_weight});
  model.put_scalar("sparsity", dictionary.sparsity);
  model.put_vector("seen", seen);
  model.put_scalar("positive", positive);
}

Classifier::Classifier(const Arrays& model) : positive(model.scalar<std::int32_t>("positive")) {
  const Index classes = model.texts("classes").size();
  const auto atoms = model_matrix(model, "atoms", Arrays::any, Arrays::any);
  const auto weights = model_matrix(model, "weights", 2, 1).flat();
  const auto known = model.vector<std::uint8_t>("seen", classes);
  if (std::ranges::min(weights) <= 0) refuse_model("weights");
  if (std::ranges::count(known, 0) == classes) refuse_model("seen");
  if (positive < LabelsView::unknown || positive >= classes) refuse_model("positive");
  dictionary = {Matrix(atoms), Matrix(model_matrix(model, "heads", atoms.rows, 2 * classes + 1)),
                weights[0], weights[1], model_count(model, "sparsity")};
  seen.assign(known.begin(), known.end());
}

std::unique_ptr<Classifier> Classifier::load(const Arrays& model) {
  if (LogisticClassifier::is_in(model)) return std::make_unique<LogisticClassifier>(model);
  return std::make_unique<HeadClassifier>(model);
}

std::function<void(const RowBatch&)> HeadClassifier::batch_judge() const {
  return [this, omp = Omp(dictionary.atoms, dictionary.sparsity)](const RowBatch& batch) {
    const auto codes = omp.encode(batch.signals);
    for (Index i = 0; i < batch.signals.rows; ++i) {
      const Index row = batch.rows[i];
      judge(row, batch.signals.row(i), codes, i, batch.support.row(row), batch.reasons);
      batch.error[row] = codes.error[i];
    }
  };
}

void HeadClassifier::judge(Index row, std::span<const double> signal, const SparseCodes& codes,
                           Index place, std::span<double> support,
                           const ColumnReasons& reasons) const {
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

}  // namespace graphad::dictionary
