// TODDLeR with two rules: learn from guesses only while a drift is seen, and never teach the
// classifier a guess.
//
// Without drift, half of a class's rows fit the first atoms D0 worse than its median did. So the
// recent share of such rows is a gauge of drift. If it is high, rows are re-centred; if it is high
// even then, the atoms follow the rows, by recursive least squares. True labels move the logistic
// regression, by a Newton step on one row.
#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "linalg/logistic.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/online.hpp"
#include "plugins/dictionary/stream_learner.hpp"
#include "support/classes.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

// With this memory a gauge wanders by 0.025 about a half, so chance never opens the gate.
constexpr double gauge_rows = 200;
constexpr double gate = 0.7;

double gated_forgetting(const Call& call) { return number_or(call, "forgetting", 0.997); }

void follow(double& mean, double value) { mean += (value - mean) / gauge_rows; }

std::vector<double> model_list(const Arrays& model, const char* name, Index size) {
  return Matrix(model_matrix(model, name, 1, size)).values;
}

void put_list(WritableArrays& model, const char* name, std::span<const double> list) {
  model.put_matrix(name, ConstMatrix{list.data(), 1, std::ssize(list)});
}

/// The inverse Hessian of each regression, flattened to a row. The intercept is penalised too.
Matrix coefficient_covariances(const LogisticClassifier& classifier, ConstMatrix design,
                               std::span<const double> weight, const Workers& workers) {
  const Index size = design.columns;
  Matrix covariances(classifier.coefficients.rows, size * size);
  for (Index r = 0; r < covariances.rows; ++r) {
    workers.poll();
    Matrix curved(design);
    for (Index i = 0; i < design.rows; ++i) {
      const double chance =
          sigmoid(lanes::dot(classifier.coefficients.row(r).data(), design.row(i).data(), size));
      const double root = std::sqrt(weight[i] * chance * (1 - chance));
      for (double& value : curved.row(i)) value *= root;
    }
    std::ranges::copy(ridge_inverse(gram(curved), 1).values, covariances.row(r).begin());
  }
  return covariances;
}

/// P += (1 - phi) (P0 - P), and then one Newton step on the row f, whose class is or is not this.
GRAPHAD_VECTORISED void learn_label(double* __restrict b, double* __restrict covariance,
                                    const double* first_covariance, const double* f, Index size,
                                    double truth, double forgetting,
                                    double* __restrict gain) noexcept {
  for (Index i = 0; i < size; ++i) {
    double* const row = covariance + i * size;
    const double* const first = first_covariance + i * size;
    for (Index j = 0; j < size; ++j) row[j] += (1 - forgetting) * (first[j] - row[j]);
    gain[i] = lanes::dot(row, f, size);
  }
  const double chance = 1 / (1 + std::exp(-lanes::dot(b, f, size)));
  // The floor keeps a confident mistake from taking an unbounded step.
  const double curvature = std::max(chance * (1 - chance), std::abs(truth - chance) / 4);
  const double shrink = 1 / (1 + curvature * std::max(lanes::dot(gain, f, size), 0.0));
  lanes::add_scaled(b, (truth - chance) * shrink, gain, size);
  const double root = std::sqrt(curvature * shrink);
  for (Index i = 0; i < size; ++i) gain[i] *= root;
  for (Index i = 0; i < size; ++i) lanes::add_scaled(covariance + i * size, -gain[i], gain, size);
}

class GatedLearner final : public StreamLearner {
 public:
  explicit GatedLearner(const Call& call) : GatedLearner(call.model(), gated_forgetting(call)) {}

  [[nodiscard]] const Classifier& classifier() const override { return classifier_; }

  void take(const StreamRow& row, std::span<double> support,
            const ColumnReasons& reasons) override {
    const bool recentred = drift_ > gate && mean_ != first_mean_;
    const auto as_given = lifted(row.signal);
    const auto y = recentred ? lifted(less_the_shift(row.signal)) : as_given;
    const BlockCodes codes = classifier_.encode_once(y);
    const auto f = classifier_.regressors(in_first_directions(y, codes.whole), codes, 0);
    classifier_.judge(f, support);
    classifier_.explain(row.row, y, codes, 0, support, reasons);

    const bool labelled = row.label != LabelsView::unknown;
    const std::int32_t label = labelled ? row.label : likeliest_class(support);
    const double misfit = is_misfit(as_given, label);
    follow(drift_, misfit);
    follow(drift_left_, recentred ? is_misfit(y, label) : misfit);
    if (!row.teaches) return;
    for (std::size_t j = 0; j < mean_.size(); ++j) follow(mean_[j], row.signal[j]);
    if (drift_left_ > gate) move_atoms(y, label);
    if (labelled) move_regressions(f, label);
  }

  void report(const Call& call) const override {
    call.note("drift", drift_);
    call.note("drift_after_recentring", drift_left_);
    if (drift_ <= gate) return;
    call.warn("drift",
              "the rows have drifted from those that the model was fitted on; check a sample of "
              "its predictions, and fit again when you have new labels");
  }

  void save(WritableArrays& model) const override {
    classifier_.save(model);
    history_.save(model);
    model.put_matrix("first.atoms", first_atoms_.view());
    put_list(model, "first.error2", median_error2_);
    put_list(model, "first.mean", first_mean_);
    model.put_matrix("first.covariance", first_covariance_.view());
    put_list(model, "recent.mean", mean_);
    model.put_matrix("recent.covariance", covariance_.view());
    put_list(model, "recent.drift", std::array{drift_, drift_left_});
  }

 private:
  GatedLearner(const Arrays& model, double forgetting)
      : classifier_(model), forgetting_(forgetting) {
    const Matrix& atoms = classifier_.dictionary.atoms;
    const Matrix& coefficients = classifier_.coefficients;
    const auto covariances = [&](const char* name) {
      return Matrix(model_matrix(model, name, coefficients.rows,
                                 coefficients.columns * coefficients.columns));
    };
    history_ = RecursiveLeastSquares::load(model, atoms.rows);
    first_atoms_ = Matrix(model_matrix(model, "first.atoms", atoms.rows, atoms.columns));
    median_error2_ = model_list(model, "first.error2", classifier_.dictionary.classes());
    mean_ = first_mean_ = model_list(model, "first.mean", classifier_.columns());
    covariance_ = first_covariance_ = covariances("first.covariance");
    if (!model.has("recent.drift")) return;  // Fitted, and not yet streamed.
    mean_ = model_list(model, "recent.mean", classifier_.columns());
    covariance_ = covariances("recent.covariance");
    const auto gauges = model_list(model, "recent.drift", 2);
    drift_ = gauges[0];
    drift_left_ = gauges[1];
  }

  [[nodiscard]] std::vector<double> lifted(std::span<const double> z) const {
    return classifier_.lift({z.data(), 1, std::ssize(z)}).values;
  }

  [[nodiscard]] std::vector<double> less_the_shift(std::span<const double> z) const {
    std::vector<double> moved(z.begin(), z.end());
    for (std::size_t j = 0; j < z.size(); ++j) moved[j] -= mean_[j] - first_mean_[j];
    return moved;
  }

  /// y + (D0 - D) x, so that the linear term turns with the atoms.
  [[nodiscard]] std::vector<double> in_first_directions(std::vector<double> y,
                                                        const SparseCodes& code) const {
    for (Index k = 0; k < code.count[0]; ++k) {
      const Index atom = code.atoms_of(0)[k];
      for (Index j = 0; j < first_atoms_.columns; ++j) {
        y[j] += code.coefficients_of(0)[k] *
                (first_atoms_(atom, j) - classifier_.dictionary.atoms(atom, j));
      }
    }
    return y;
  }

  /// 1 if the first atoms fit y worse than they did the median row of its class, else 0.
  [[nodiscard]] double is_misfit(std::span<const double> y, Index label) const {
    const double error = omp_once(first_atoms_, y, classifier_.dictionary.sparsity).error[0];
    return error * error > median_error2_[label] + 1e-9 ? 1 : 0;
  }

  void move_atoms(std::span<const double> y, std::int32_t label) {
    auto& dictionary = classifier_.dictionary;
    history_.update(dictionary.atoms, y, dictionary.labelled_code(y, label), forgetting_);
    for (Index j = 0; j < dictionary.atoms.rows; ++j) {
      lanes::normalise(dictionary.atoms.row(j).data(), dictionary.atoms.columns);
    }
  }

  void move_regressions(std::span<const double> f, Index label) {
    std::vector<double> gain(f.size());
    for (Index r = 0; r < covariance_.rows; ++r) {
      learn_label(classifier_.coefficients.row(r).data(), covariance_.row(r).data(),
                  first_covariance_.row(r).data(), f.data(), std::ssize(f),
                  classifier_.class_of_regression(r) == label ? 1 : 0, forgetting_, gain.data());
    }
    classifier_.seen[label] = 1;
  }

  LogisticClassifier classifier_;
  double forgetting_;
  RecursiveLeastSquares history_;
  Matrix first_atoms_;
  std::vector<double> median_error2_;  ///< Of each class.
  std::vector<double> first_mean_, mean_;
  Matrix first_covariance_, covariance_;
  double drift_ = 0.5;
  double drift_left_ = 0.5;  ///< After re-centring.
};

}  // namespace

void prepare_gated_learner(const Call& call, const Signals& signals,
                           std::span<const double> errors) {
  auto model = call.model();
  const auto workers = workers_of(call);
  const auto label = call.input("labels").labels().label;
  const LogisticClassifier classifier(model);
  const auto& dictionary = classifier.dictionary;
  model.put_matrix("first.atoms", dictionary.atoms.view());

  std::vector<double> median_error2;
  for (const auto& members : rows_by_class(label, dictionary.classes())) {
    std::vector<double> own;
    own.reserve(members.size());
    for (const auto row : members) own.push_back(errors[row] * errors[row]);
    median_error2.push_back(median(std::move(own)));
  }
  put_list(model, "first.error2", median_error2);

  const auto training = training_signals(signals, label, logistic_rows_of_a_class, call.seed());
  const auto labelled = double(labelled_rows(label).size());
  std::vector<double> mean(signals.dimension());
  for (Index i = 0; i < training.signals.rows; ++i) {
    lanes::add_scaled(mean.data(), training.weight[i] / labelled, training.signals.row(i).data(),
                      signals.dimension());
  }
  put_list(model, "first.mean", mean);

  const Matrix lifted = classifier.lift(training.signals);
  const Matrix design = classifier.design_matrix(lifted, workers);
  model.put_matrix("first.covariance",
                   coefficient_covariances(classifier, design, training.weight, workers).view());

  // The labelled rows count for no more rows than the stream remembers.
  auto codes = Omp(dictionary.atoms, dictionary.sparsity).encode(lifted, workers);
  const double kept = 1 / std::max(1.0, (1 - gated_forgetting(call)) * labelled);
  for (Index i = 0; i < codes.size(); ++i) {
    const double root = std::sqrt(kept * training.weight[i]);
    for (Index k = 0; k < codes.count[i]; ++k) codes.coefficient[i * codes.width + k] *= root;
  }
  RecursiveLeastSquares{inverse_code_gram(codes, dictionary.atoms.rows, 1)}.save(model);
}

std::unique_ptr<StreamLearner> open_gated_learner(const Call& call) {
  return std::make_unique<GatedLearner>(call);
}

}  // namespace graphad::dictionary
