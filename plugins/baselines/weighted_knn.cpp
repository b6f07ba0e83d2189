// A vote of the nearest labelled rows, each weighted by 1 / distance.
#include <cmath>

#include "graph/knn.hpp"
#include "plugins/baselines/problem.hpp"
#include "plugins/baselines/reasons.hpp"
#include "plugins/baselines/steps.hpp"
#include "support/classes.hpp"

namespace graphad::baselines {
namespace {

/// Writes the votes on the i-th row of `near` to row `rows[i]` of `shares`.
void add_votes(const Neighbours& near, std::span<const std::int32_t> voter_label,
               std::span<const std::int32_t> rows, MatrixView<double> shares) {
  constexpr double least_distance = 1e-12;  // Exact duplicates share the whole vote.
  for (Index i = 0; i < near.rows; ++i) {
    double total = 0;
    for (Index place = 0; place < near.k; ++place) {
      const double weight = 1 / std::max(std::sqrt(near.distances2(i)[place]), least_distance);
      shares(rows[i], voter_label[near.of(i)[place]]) += weight;
      total += weight;
    }
    for (double& share : shares.row(rows[i])) share /= total;
  }
}

}  // namespace

void run_weighted_knn(const Call& call) {
  const auto problem = Problem::of(call, 1);
  const auto workers = workers_of(call);
  auto model = call.model();
  const auto voters = call.learning() ? labelled_rows(problem.label) : std::vector<std::int32_t>{};
  if (call.learning()) {
    model.put_matrix("points", take_rows(problem.points, voters).view());
    std::ranges::transform(voters,
                           model.add_vector<std::int32_t>("label", std::ssize(voters)).data(),
                           [&](Index row) { return problem.label[row]; });
  }
  const auto reference = model.matrix("points", Arrays::any, problem.points.columns);
  const auto label = model.vector<std::int32_t>("label", reference.rows);
  const auto known = [&](Index c) { return c >= 0 && c < problem.classes.size(); };
  if (label.empty() || !std::ranges::all_of(label, known)) {
    throw Error("bad_model", "the model's labels are damaged");
  }

  auto evidence = call.output("evidence");
  const auto shares = add_evidence(evidence, problem.points.rows, model);
  const Index k = call.integer("k");
  if (call.learning()) add_votes(nearest_neighbours(reference, k, workers), label, voters, shares);
  std::vector<std::int32_t> others;
  for (std::int32_t row = 0; row < shares.rows; ++row) {
    if (!call.learning() || problem.label[row] == LabelsView::unknown) others.push_back(row);
  }
  add_votes(nearest_among(take_rows(problem.points, others), reference, k, workers), label, others,
            shares);
  explain_evidence(call);
}

}  // namespace graphad::baselines
