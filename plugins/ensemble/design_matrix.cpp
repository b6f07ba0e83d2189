#include "plugins/ensemble/design_matrix.hpp"

#include <fmt/core.h>

#include <numeric>

#include "support/statistics.hpp"

namespace graphad::ensemble {

void DesignMatrix::learn(const Call& call, std::span<const double> base_rates) {
  auto model = call.model();
  model.put_vector("base_rates", base_rates);
  std::vector<double> typical;
  for (const auto& table : call.inputs("features")) {
    std::ranges::copy(typical_values(table.features().raw), std::back_inserter(typical));
  }
  model.put_vector("typical", typical);
  if (call.has("prior")) Surprisals::learn(model, call.inputs("prior"), workers_of(call));
}

DesignMatrix::DesignMatrix(const Call& call, Purpose purpose)
    : rows_(call.input("features").rows()) {
  const auto model = call.model();
  const auto classes = model.texts("classes");
  base_rates_ = model.vector("base_rates", classes.size());
  add_features(call);
  for (const auto& evidence : call.inputs("evidence")) {
    add_evidence(evidence, classes, purpose);
  }
  for (const auto& prior : call.inputs("prior")) add_prior(prior);
  if (has_prior()) surprisals_.emplace(model, std::ssize(priors_));
  if (columns_.empty()) throw Error("no_columns", "there is no feature or evidence to learn from");
}

void DesignMatrix::add_features(const Call& call) {
  for (const auto& table : call.inputs("features")) {
    const auto features = table.features();
    tables_.push_back(features.values);
    for (Index j = 0; j < features.raw.columns; ++j) {
      const auto phrase = features.phrases.empty() ? "" : features.phrases[j];
      columns_.push_back({.cause = causes_.add(features.columns[j], phrase),
                          .figure = rows_ > 0 ? &features.raw(0, j) : nullptr,
                          .stride = features.raw.columns});
    }
  }
  const auto typical = call.model().vector("typical", width());
  for (Index j = 0; j < width(); ++j) columns_[j].typical = typical[j];
}

void DesignMatrix::add_evidence(const Port& evidence, TextView classes, Purpose purpose) {
  const bool folded = purpose == Purpose::learning && evidence.has("folded");
  const auto values = evidence.matrix(folded ? "folded" : "values", rows_, classes.size());
  evidence_.push_back(values);
  for (Index c = first_class(); c < classes.size(); ++c) {
    const Column column{.cause = causes_.add(
                            fmt::format("support for {} from {}", classes[c], evidence.name()), ""),
                        .figure = rows_ > 0 ? &values(0, c) : nullptr,
                        .stride = values.columns,
                        .typical = base_rates_[c],
                        .inherited = std::ssize(inherited_)};
    columns_.insert(columns_.end(), 2, column);
  }
  inherited_.emplace_back(evidence, causes_);
}

void DesignMatrix::add_prior(const Port& prior) {
  priors_.push_back(prior.vector("score", rows_));
  columns_.push_back({.cause = causes_.add("prior", "looks unusual even without the labels"),
                      .figure = priors_.back().data(),
                      .stride = 1,
                      .inherited = std::ssize(inherited_)});
  inherited_.emplace_back(prior, causes_);
}

void DesignMatrix::read(Index row, std::span<double> values) const {
  auto next = values.begin();
  for (const auto& table : tables_) next = std::ranges::copy(table.row(row), next).out;
  for (const auto& evidence : evidence_) {
    const auto support = evidence.row(row);
    const double total = std::accumulate(support.begin(), support.end(), 0.0);
    for (Index c = first_class(); c < evidence.columns; ++c) {
      const double lead = support[c] - base_rates_[c] * total;
      *next++ = lead;
      *next++ = lead / (total + 1e-4);
    }
  }
  for (Index k = 0; k < std::ssize(priors_); ++k) *next++ = (*surprisals_)(k, priors_[k][row]);
}

Matrix DesignMatrix::take(std::span<const std::int32_t> rows) const {
  Matrix taken(std::ssize(rows), width());
  for (Index i = 0; i < taken.rows; ++i) read(rows[i], taken.row(i));
  return taken;
}

void DesignMatrix::credit(Index row, Index column, double share, Tally& tally) const {
  const auto& about = columns_[column];
  if (about.inherited >= 0 && inherited_[about.inherited].why.width() > 0) {
    tally.add(inherited_[about.inherited], row, share);
  } else {
    tally.add({about.cause, share, about.figure[row * about.stride], about.typical});
  }
}

}  // namespace graphad::ensemble
