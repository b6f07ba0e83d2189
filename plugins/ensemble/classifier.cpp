#include "plugins/ensemble/classifier.hpp"

#include <numeric>

#include "linalg/logistic.hpp"
#include "support/statistics.hpp"

namespace graphad::ensemble {
namespace {

/// A wild value must not sway the regression; the trees do not mind it.
constexpr double linear_limit = 8;

double limited(double z_score) { return std::clamp(z_score, -linear_limit, linear_limit); }

/// The columns whose mean in the class is farthest from their mean over all, in rising order.
std::vector<std::int32_t> telling_columns(const Examples& examples) {
  const Index p = examples.rows.columns;
  std::vector<double> gap(p);
  if (p > Classifier::most_columns) {
    const auto scaling = Scaling::fit(examples.rows);
    std::vector<double> scaled(p);
    for (Index i = 0; i < examples.rows.rows; ++i) {
      if (examples.inside[i] == 0) continue;
      scaling.apply(examples.rows.row(i), scaled, linear_limit);
      for (Index j = 0; j < p; ++j) gap[j] += scaled[j];
    }
    for (double& sum : gap) sum = std::abs(sum);
  }
  auto columns = descending_order(gap);
  columns.resize(std::min(p, Classifier::most_columns));
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

Classifier Classifier::fit(Examples examples, const ClassifierOptions& options,
                           const Workers& workers) {
  Classifier made;
  made.columns_ = telling_columns(examples);
  Matrix kept(examples.rows.rows, std::ssize(made.columns_));
  for (Index i = 0; i < kept.rows; ++i) {
    for (Index j = 0; j < kept.columns; ++j) kept(i, j) = examples.rows(i, made.columns_[j]);
  }
  made.scaling_ = Scaling::fit(kept);
  examples.rows = made.scaling_.apply(kept);
  made.trees_ = fit_boosted_trees(examples, options.boosting, workers);
  for (double& value : examples.rows.values) value = limited(value);
  made.weights_ = fit_logistic(examples, options.penalty, workers);
  return made;
}

Chances Classifier::judge(std::span<const double> row, Attributions& attributions) const {
  const auto p = columns_.size();
  attributions.row.resize(p);
  attributions.linear.resize(p);
  attributions.trees.assign(p, 0);
  for (std::size_t j = 0; j < p; ++j) attributions.row[j] = row[columns_[j]];
  scaling_.apply(attributions.row, attributions.row);
  for (std::size_t j = 0; j < p; ++j) {
    attributions.linear[j] = weights_[j] * limited(attributions.row[j]);
    // Thresholds are values that XGBoost saw, in single precision.
    attributions.row[j] = double(float(attributions.row[j]));
  }
  return {sigmoid(std::accumulate(attributions.linear.begin(), attributions.linear.end(),
                                  weights_.back())),
          sigmoid(trees_.sum(attributions.row, attributions.trees))};
}

void Classifier::save(WritableArrays& model, const std::string& prefix) const {
  model.put_vector(prefix + ".columns", columns_);
  scaling_.save(model, prefix + ".scaling");
  model.put_vector(prefix + ".weights", weights_);
  trees_.save(model, prefix + ".trees");
}

Classifier Classifier::load(const Arrays& model, const std::string& prefix, Index width) {
  const auto columns = model.vector<std::int32_t>(prefix + ".columns");
  const auto p = std::ssize(columns);
  const auto weights = model.vector(prefix + ".weights", p + 1);
  if (!std::ranges::all_of(columns, [&](auto j) { return j >= 0 && j < width; }) ||
      !std::ranges::all_of(weights, [](double x) { return std::abs(x) < 1e100; })) {
    throw Error("bad_model", "the model's classifier is damaged; fit it again");
  }
  Classifier made;
  made.columns_.assign(columns.begin(), columns.end());
  made.scaling_ = Scaling::load(model, p, prefix + ".scaling");
  made.weights_.assign(weights.begin(), weights.end());
  made.trees_ = Trees::load(model, prefix + ".trees", p);
  return made;
}

}  // namespace graphad::ensemble
