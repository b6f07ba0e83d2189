#include "plugins/harmonic/online_solution.hpp"

#include <cmath>

#include "plugins/harmonic/evidence.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad::harmonic {

OnlineSolution::OnlineSolution(Index columns, Index classes, const OnlineOptions& options)
    : options_(options),
      summary_({Matrix(0, columns), {}, Matrix(0, classes)}, 0, options.centres) {}

OnlineSolution OnlineSolution::load(const Arrays& model, Index columns, Index classes,
                                    const OnlineOptions& options) {
  const ConstMatrix points = model.matrix("centres", Arrays::any, columns);
  const auto sizes = model.vector("centre_sizes", points.rows);
  const ConstMatrix labels = model.matrix("centre_labels", points.rows, classes);
  require_range(points.flat(), -Scaling::unclipped, Scaling::unclipped, "centres");
  require_range(sizes, 1e-3, 1e18, "sizes of centres");
  require_range(labels.flat(), 0, 1e18, "counts of labels");
  require_range(model.vector("radius2"), 0, 1e100, "a radius");
  require_range(model.vector("typical_reach"), 0, 1e100, "a distance");
  require_range(model.vector("rows_seen"), 0, 1e18, "a count of rows");
  require_range(std::array{double(points.rows)}, 0, most_online_centres, "a count of centres");

  OnlineSolution loaded(columns, classes, options);
  loaded.summary_ = KCentres({Matrix(points), {sizes.begin(), sizes.end()}, Matrix(labels)},
                             model.scalar("radius2"), options.centres);
  const ConstMatrix fitted = load_fitted(model, points.rows, classes);
  for (Index a = 0; a < fitted.rows; ++a) {
    loaded.evidence_.emplace_back(fitted.row(a).begin(), fitted.row(a).end());
  }
  loaded.typical_reach_ = model.scalar("typical_reach");
  loaded.rows_seen_ = Index(model.scalar("rows_seen"));
  return loaded;
}

void OnlineSolution::save(WritableArrays& model) const {
  const auto& [points, sizes, labels] = summary_.centres();
  model.put_matrix("centres", points.view());
  model.put_vector("centre_sizes", sizes);
  model.put_matrix("centre_labels", labels.view());
  const auto fitted = model.add_matrix("fitted", labels.rows, labels.columns);
  for (Index a = 0; a < fitted.rows; ++a) std::ranges::copy(evidence_[a], fitted.row(a).begin());
  model.put_scalar("radius2", summary_.radius2());
  model.put_scalar("typical_reach", typical_reach_);
  model.put_scalar("rows_seen", double(rows_seen_));
}

void OnlineSolution::add_class() {
  summary_.add_class();
  for (auto& row : evidence_) row.push_back(0);
}

Prediction OnlineSolution::predict(std::span<const double> point) const {
  const Centres& centres = summary_.centres();
  Prediction prediction{std::vector<double>(centres.labels.columns), 1, summary_.nearest(point)};
  if (centres.count() < 2) return prediction;

  const double first = prediction.nearest.front().distance2;
  const double scale = std::max(0.25 * prediction.nearest.back().distance2, 1e-300);
  double total = 0;
  for (const auto& [distance2, centre] : prediction.nearest) {
    const double weight = centres.size[centre] * std::exp((first - distance2) / scale);
    total += weight;
    for (Index c = 0; c < centres.labels.columns; ++c) {
      prediction.evidence[c] += weight * evidence_[centre][c];
    }
  }
  for (double& value : prediction.evidence) value = std::min(value / total, 1.0);
  if (first > typical_reach_) prediction.familiarity = typical_reach_ / first;
  return prediction;
}

void OnlineSolution::learn(std::span<const double> point, std::int32_t label,
                           Prediction prediction) {
  if (const auto kept = options_.fading < 1 ? summary_.fade(options_.fading) : std::nullopt) {
    for (std::size_t a = 0; a < kept->size(); ++a) evidence_[a].swap(evidence_[(*kept)[a]]);
    evidence_.resize(kept->size());
    similarity_.reset();
    prediction.nearest = summary_.nearest(point);
  }

  bool due = ++rows_seen_ % options_.solve_every == 0 || (options_.solve_on_label && label >= 0);
  if (summary_.add(point, label, prediction.nearest)) {
    evidence_.push_back(std::move(prediction.evidence));
    similarity_.reset();
    due |= prediction.nearest.empty() || prediction.nearest.front().distance2 > typical_reach_;
  }
  if (summary_.merge()) {
    similarity_.reset();
    due = true;
  }
  if (options_.fading < 1 && rows_seen_ % 10 == 0) summary_.narrow();
  if (due) solve();
}

void OnlineSolution::solve() {
  if (!similarity_) {
    const Neighbours neighbours = summary_.neighbours();
    similarity_ = gaussian_graph(neighbours, {.width = centre_kernel_width}).graph;
    std::vector<double> reaches;
    for (Index a = 0; a < neighbours.rows && neighbours.k > 0; ++a) {
      reaches.push_back(neighbours.distances2(a).back());
    }
    typical_reach_ = median(std::move(reaches));
  }
  const Matrix fitted = solve_small(
      quantised_system(*similarity_, summary_.centres(), options_.label_weight, options_.gamma));
  evidence_.resize(fitted.rows);
  for (Index a = 0; a < fitted.rows; ++a) {
    evidence_[a].assign(fitted.row(a).begin(), fitted.row(a).end());
  }
}

}  // namespace graphad::harmonic
