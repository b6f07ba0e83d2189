#include "plugins/dictionary/logistic_classifier.hpp"

#include <numeric>

#include "graph/knn.hpp"
#include "linalg/lanes.hpp"
#include "linalg/logistic.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/ksvd.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

// These three were chosen on the public tables of docs/benchmarks.md.
constexpr double constant_per_length = 2;  // c, in root mean square lengths of z.
constexpr double linear_gain = 20;         // Lets the entries of a unit y outweigh the penalty.
constexpr double least_block_error2 = 0.01;

/// Each Newton step costs the square of their number.
constexpr Index most_linear_terms = 512;

double constant_for(const TrainingSignals& training) {
  double sum = 0;
  for (Index i = 0; i < training.signals.rows; ++i) {
    const double* z = training.signals.row(i).data();
    sum += training.weight[i] * lanes::dot(z, z, training.signals.columns);
  }
  const double rows = std::accumulate(training.weight.begin(), training.weight.end(), 0.0);
  return sum > 0 ? constant_per_length * std::sqrt(sum / rows) : 1;
}

/// If there are too many, those that by themselves tell the classes apart best.
std::vector<std::int32_t> linear_terms(ConstMatrix lifted, std::span<const std::int32_t> labels) {
  std::vector<std::int32_t> terms(lifted.columns);
  std::iota(terms.begin(), terms.end(), 0);
  if (lifted.columns <= most_linear_terms) return terms;
  terms = descending_order(feature_weights(lifted, labels));
  terms.resize(most_linear_terms);
  return terms;
}

double log_sigmoid(double log_odds) {
  return std::min(log_odds, 0.0) - std::log1p(std::exp(-std::abs(log_odds)));
}

}  // namespace

class LogisticClassifier::Coder {
 public:
  explicit Coder(const LogisticClassifier& classifier)
      : whole_(classifier.dictionary.atoms, classifier.dictionary.sparsity) {
    for (Index c = 0; c < classifier.dictionary.classes(); ++c) {
      of_class_.emplace_back(classifier.block_of(c), classifier.dictionary.sparsity);
    }
  }

  [[nodiscard]] BlockCodes encode(ConstMatrix lifted, const Workers& workers = {}) const {
    BlockCodes codes{whole_.encode(lifted, workers)};
    for (const Omp& block : of_class_) codes.of_class.push_back(block.encode(lifted, workers));
    return codes;
  }

 private:
  Omp whole_;
  std::vector<Omp> of_class_;
};

LogisticClassifier::LogisticClassifier(const TrainingSignals& training,
                                       const LcKsvdOptions& options, Random& random,
                                       const Workers& workers)
    : constant(constant_for(training)) {
  const Matrix lifted = lift(training.signals);
  dictionary = lc_ksvd(lifted, training.labels, options, random, workers);
  linear = linear_terms(lifted, training.labels);
  coefficients = Matrix(options.classes == 2 ? 1 : options.classes, regressor_count());

  // The fit adds the last regressor, the 1, by itself.
  const Matrix design = design_matrix(lifted, workers);
  Examples examples{Matrix(design.rows, design.columns - 1), std::vector<std::uint8_t>(design.rows),
                    training.weight};
  for (Index i = 0; i < design.rows; ++i) {
    std::copy_n(design.row(i).begin(), design.columns - 1, examples.rows.row(i).begin());
  }
  for (Index r = 0; r < coefficients.rows; ++r) {
    for (Index i = 0; i < design.rows; ++i) {
      examples.inside[i] = training.labels[i] == class_of_regression(r);
    }
    std::ranges::copy(fit_logistic(examples, 1, workers), coefficients.row(r).begin());
  }
}

LogisticClassifier::LogisticClassifier(const Arrays& model)
    : Classifier(model), constant(model_matrix(model, "constant", 1, 1)(0, 0)) {
  const Index classes = dictionary.classes();
  if (constant <= 0) refuse_model("constant");
  if (columns() < 0 || dictionary.atoms.rows % (classes + 1) != 0) refuse_model("atoms");
  for (const std::int32_t term : model.vector<std::int32_t>("linear")) {
    if (term < 0 || term > columns()) refuse_model("linear");
    linear.push_back(term);
  }
  coefficients =
      Matrix(model_matrix(model, "logistic", classes == 2 ? 1 : classes, regressor_count()));
}

void LogisticClassifier::save(WritableArrays& model) const {
  Classifier::save(model);
  model.put_scalar("constant", constant);
  model.put_vector("linear", linear);
  model.put_matrix("logistic", coefficients.view());
}

ConstMatrix LogisticClassifier::block_of(Index label) const {
  const Matrix& atoms = dictionary.atoms;
  const Index size = atoms.rows / (dictionary.classes() + 1);
  return {atoms.row(label * size).data(), size, atoms.columns};
}

Index LogisticClassifier::regressor_count() const {
  return 2 * dictionary.atoms.rows + dictionary.classes() + std::ssize(linear) + 1;
}

Matrix LogisticClassifier::lift(ConstMatrix signals) const {
  Matrix lifted(signals.rows, signals.columns + 1, constant);
  for (Index i = 0; i < signals.rows; ++i) {
    std::ranges::copy(signals.row(i), lifted.row(i).begin());
    lanes::normalise(lifted.row(i).data(), lifted.columns);
  }
  return lifted;
}

BlockCodes LogisticClassifier::encode_once(std::span<const double> lifted) const {
  BlockCodes codes{omp_once(dictionary.atoms, lifted, dictionary.sparsity)};
  for (Index c = 0; c < dictionary.classes(); ++c) {
    codes.of_class.push_back(omp_once(block_of(c), lifted, dictionary.sparsity));
  }
  return codes;
}

std::vector<double> LogisticClassifier::regressors(std::span<const double> lifted,
                                                   const BlockCodes& codes, Index place) const {
  const Index atoms = dictionary.atoms.rows;
  std::vector<double> f(2 * atoms);
  f.reserve(regressor_count());
  for (Index k = 0; k < codes.whole.count[place]; ++k) {
    const double x = codes.whole.coefficients_of(place)[k];
    f[codes.whole.atoms_of(place)[k] + (x < 0 ? atoms : 0)] = std::abs(x);
  }
  for (const SparseCodes& block : codes.of_class) {
    f.push_back(std::log(block.error[place] * block.error[place] + least_block_error2) / 2);
  }
  for (const Index term : linear) f.push_back(linear_gain * lifted[term]);
  f.push_back(1);
  return f;
}

Matrix LogisticClassifier::design_matrix(ConstMatrix lifted, const Workers& workers) const {
  const BlockCodes codes = Coder(*this).encode(lifted, workers);
  Matrix design(lifted.rows, regressor_count());
  for (Index i = 0; i < lifted.rows; ++i) {
    std::ranges::copy(regressors(lifted.row(i), codes, i), design.row(i).begin());
  }
  return design;
}

void LogisticClassifier::judge(std::span<const double> regressors,
                               std::span<double> support) const {
  for (Index r = 0; r < coefficients.rows; ++r) {
    support[class_of_regression(r)] =
        lanes::dot(coefficients.row(r).data(), regressors.data(), coefficients.columns);
  }
  if (coefficients.rows == 1) support[0] = -support[1];
  // In logarithms, since every class's chance may be too small for a double.
  for (std::size_t c = 0; c < support.size(); ++c) {
    support[c] = seen[c] != 0 ? log_sigmoid(support[c]) : -HUGE_VAL;
  }
  const double top = std::ranges::max(support);
  double total = 0;
  for (double& chance : support) total += chance = std::exp(chance - top);
  for (double& chance : support) chance /= total;
}

void LogisticClassifier::explain(Index row, std::span<const double> lifted, const BlockCodes& codes,
                                 Index place, std::span<const double> support,
                                 const ColumnReasons& reasons) const {
  const Index label =
      positive >= 0 ? positive : std::ranges::max_element(support) - support.begin();
  const auto b = coefficients.row(coefficients.rows == 1 ? 0 : label);
  const Index atoms = dictionary.atoms.rows;

  // Each part of f is written as a product with y, whose terms are then the columns' parts.
  const auto chosen = codes.whole.atoms_of(place);
  std::vector<double> per_coefficient(chosen.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    const bool negative = codes.whole.coefficients_of(place)[k] < 0;
    per_coefficient[k] = negative ? -b[atoms + chosen[k]] : b[chosen[k]];
  }
  auto weights = weights_by_column(dictionary.atoms, chosen, per_coefficient);

  std::vector<double> residual;
  for (Index c = 0; c < dictionary.classes(); ++c) {
    // The residual's product with y is e^2. It carries the term's rise from an exact fit.
    const double error2 = codes.of_class[c].error[place] * codes.of_class[c].error[place];
    if (error2 == 0) continue;
    residual.assign(lifted.begin(), lifted.end());
    subtract_code(block_of(c), codes.of_class[c], place, residual);
    const double rise = b[2 * atoms + c] * std::log1p(error2 / least_block_error2) / 2;
    lanes::add_scaled(weights.data(), rise / error2, residual.data(), std::ssize(residual));
  }
  const auto of_linear = b.subspan(2 * atoms + dictionary.classes());
  for (std::size_t t = 0; t < linear.size(); ++t) weights[linear[t]] += linear_gain * of_linear[t];

  if (coefficients.rows == 1 && label == 0) {
    for (double& weight : weights) weight = -weight;
  }
  reasons.explain_product(row, lifted.first(columns()), std::span(weights).first(columns()));
}

std::function<void(const RowBatch&)> LogisticClassifier::batch_judge() const {
  return [this, coder = Coder(*this)](const RowBatch& batch) {
    const Matrix lifted = lift(batch.signals);
    const BlockCodes codes = coder.encode(lifted);
    for (Index i = 0; i < lifted.rows; ++i) {
      const Index row = batch.rows[i];
      judge(regressors(lifted.row(i), codes, i), batch.support.row(row));
      explain(row, lifted.row(i), codes, i, batch.support.row(row), batch.reasons);
      batch.error[row] = codes.whole.error[i];
    }
  };
}

}  // namespace graphad::dictionary
