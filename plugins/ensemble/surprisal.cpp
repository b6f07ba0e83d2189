#include "plugins/ensemble/surprisal.hpp"

#include <cmath>

#include "support/statistics.hpp"

namespace graphad::ensemble {
namespace {

/// Keeps differences finite.
double tamed(double value) { return std::isnan(value) ? -1e307 : std::clamp(value, -1e307, 1e307); }

/// Returns the knots, which are still to be filled in.
MatrixView<double> add_levels(WritableArrays& model, const std::string& prefix, Index count,
                              std::span<const Index> ranks) {
  const auto level = model.add_vector(prefix + ".level", std::ssize(ranks));
  for (std::size_t k = 0; k < ranks.size(); ++k) {
    level[k] = std::log(double(ranks[0]) / double(ranks[k]));
  }
  return model.add_matrix(prefix + ".knots", count, std::ssize(ranks));
}

}  // namespace

void Surprisals::learn(WritableArrays& model, Index count, Index length,
                       const std::function<std::vector<double>(Index)>& series,
                       const Workers& workers, const std::string& prefix) {
  const auto ranks = thinned_ranks(length);
  const auto knots = add_levels(model, prefix, count, ranks);
  workers.for_each(count, [&](Index j) {
    auto values = series(j);
    for (double& value : values) value = tamed(value);
    sort_rising(values);
    for (Index k = 0; k < knots.columns; ++k) knots(j, k) = values[length - ranks[k]];
  });
}

void Surprisals::learn(WritableArrays& model, std::span<const Port> scores,
                       const Workers& workers) {
  std::vector<std::span<const double>> all;
  for (const auto& value : scores) all.push_back(value.vector("score"));
  const auto copy = [&](Index j) { return std::vector(all[j].begin(), all[j].end()); };
  learn(model, std::ssize(all), scores.front().rows(), copy, workers);
}

void Surprisals::learn(WritableArrays& model, std::span<const Digest> series,
                       const std::string& prefix) {
  const auto ranks = thinned_ranks(series.front().size());
  const auto knots = add_levels(model, prefix, std::ssize(series), ranks);
  for (Index j = 0; j < knots.rows; ++j) {
    for (Index k = 0; k < knots.columns; ++k) knots(j, k) = tamed(series[j].at_rank(ranks[k]));
  }
}

Surprisals::Surprisals(const Arrays& model, Index count, const std::string& prefix)
    : level_(model.vector(prefix + ".level")),
      knots_(model.matrix(prefix + ".knots", count, std::ssize(level_))) {
  bool sound = std::ranges::all_of(level_, [](double x) { return x >= 0 && x < 100; }) &&
               std::ranges::all_of(knots_.flat(), [](double x) { return x == tamed(x); });
  for (Index j = 0; sound && j < count; ++j) sound = std::ranges::is_sorted(knots_.row(j));
  if (!sound) throw Error("bad_model", "the model's quantiles are damaged; fit it again");
}

double Surprisals::operator()(Index series, double value) const {
  value = tamed(value);
  const auto knots = knots_.row(series);
  if (knots.empty() || value <= knots.front()) return 0;
  if (value > knots.back()) {
    const double range = knots.back() - knots[knots.size() / 2];
    const double beyond = (value - knots.back()) / (range > 0 ? range : 1);
    return level_.back() + std::log1p(std::min(beyond, 1e300));
  }
  // A binary search without branches, which would be mispredicted half the time.
  std::size_t below = 0;
  for (auto left = knots.size(); left > 1; left -= left / 2) {
    below += knots[below + left / 2] < value ? left / 2 : 0;
  }
  const double fraction = (value - knots[below]) / (knots[below + 1] - knots[below]);
  return level_[below] + fraction * (level_[below + 1] - level_[below]);
}

}  // namespace graphad::ensemble
