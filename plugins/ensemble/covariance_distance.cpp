// The Mahalanobis distance, with the covariance found by concentration steps (Rousseeuw and Van
// Driessen 1999) so that the anomalies do not shape it.
#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "plugins/ensemble/frame.hpp"
#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/steps.hpp"

namespace graphad::ensemble {
namespace {

/// A covariance of the components' variances plus `ridge`, and of `ridge` alone across them.
class Ellipsoid {
 public:
  Ellipsoid(const PrincipalComponents& components, double ridge)
      : mean_(components.mean), axes_(transpose(components.axes)), ridge_(ridge) {
    for (const double variance : components.variance) {
      relief_.push_back(variance / (variance + ridge));
    }
  }

  /// Replaces the row by each column's part of its squared distance, and returns their sum.
  double split(std::span<double> row, std::vector<double>& pull) const {
    const auto p = std::ssize(row);
    for (Index j = 0; j < p; ++j) row[j] -= mean_[j];
    pull.assign(row.begin(), row.end());
    for (Index k = 0; k < axes_.rows; ++k) {
      const double* axis = axes_.row(k).data();
      lanes::add_scaled(pull.data(), -relief_[k] * lanes::dot(axis, row.data(), p), axis, p);
    }
    for (Index j = 0; j < p; ++j) row[j] *= pull[j] / ridge_;
    return std::max(0.0, std::accumulate(row.begin(), row.end(), 0.0));
  }

 private:
  std::vector<double> mean_;
  Matrix axes_;
  std::vector<double> relief_;
  double ridge_;
};

PrincipalComponents concentrate(const Call& call, const Matrix& sample) {
  constexpr Index most_components = 100;
  constexpr int rounds = 4;
  auto sizes = squared_norms(sample);
  std::vector<double> row;
  std::vector<double> pull;
  for (int round = 1;; ++round) {
    auto components =
        PrincipalComponents::fit(smallest_rows(sample, sizes, 1 - call.number("trim")),
                                 most_components, call.seed(), workers_of(call));
    if (round == rounds) return components;
    const Ellipsoid ellipsoid(components, call.number("ridge"));
    for (Index i = 0; i < sample.rows; ++i) {
      row.assign(sample.row(i).begin(), sample.row(i).end());
      sizes[i] = ellipsoid.split(row, pull);
    }
  }
}

}  // namespace

void run_covariance_distance(const Call& call) {
  const auto features = call.input("features").features();
  const auto rows = features.values;
  const auto frame = frame_of(call, rows);
  auto model = call.model();
  if (call.learning()) concentrate(call, sample_in(frame, rows, 8192, call.seed())).save(model);
  const Ellipsoid ellipsoid(PrincipalComponents::load(model, rows.columns), call.number("ridge"));

  auto output = call.output("scores");
  const auto score = output.add_vector("score", rows.rows);
  const ColumnReasons reasons(call, features, output);
  workers_of(call).for_blocks(rows.rows, 1024, [&](Block block) {
    std::vector<double> parts(rows.columns);
    std::vector<double> pull;
    for (Index i = block.begin; i < block.end; ++i) {
      frame.apply(rows.row(i), parts);
      score[i] = std::sqrt(ellipsoid.split(parts, pull));
      reasons.explain(i, parts);
    }
  });
}

}  // namespace graphad::ensemble
