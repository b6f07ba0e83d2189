// The local outlier factor (Breunig et al. 2000) of each row within its own class.
#include <fmt/core.h>

#include <cmath>

#include "graph/knn.hpp"
#include "plugins/baselines/problem.hpp"
#include "plugins/baselines/reasons.hpp"
#include "plugins/baselines/steps.hpp"
#include "support/classes.hpp"

namespace graphad::baselines {
namespace {

/// 1 / the mean reachability distance, where a neighbour is never nearer than its own `radius`.
std::vector<double> local_densities(const Neighbours& near, std::span<const double> radius) {
  constexpr double least_distance = 1e-10;  // Duplicate rows would divide by zero.
  std::vector<double> density(near.rows);
  for (Index i = 0; i < near.rows; ++i) {
    double sum = 0;
    for (Index place = 0; place < near.k; ++place) {
      sum += std::max(std::sqrt(near.distances2(i)[place]), radius[near.of(i)[place]]);
    }
    density[i] = 1 / (least_distance + sum / double(near.k));
  }
  return density;
}

/// Stores a class's rows with their radii and densities, and returns their neighbours.
Neighbours learn_densities(WritableArrays& model, const std::string& prefix, ConstMatrix points,
                           Index k, const Workers& workers) {
  auto near = nearest_neighbours(points, k, workers);
  const auto radius = model.add_vector(prefix + "radius", points.rows);
  for (Index i = 0; i < points.rows; ++i) radius[i] = std::sqrt(near.distances2(i).back());
  model.put_vector(prefix + "density", local_densities(near, radius));
  model.put_matrix(prefix + "points", points);
  return near;
}

Neighbours neighbours_in_class(const Arrays& model, const std::string& prefix, ConstMatrix points,
                               Index k, const Workers& workers) {
  const auto reference = model.matrix(prefix + "points", Arrays::any, points.columns);
  if (reference.rows < 2) throw Error("bad_model", "a class of the model has too few rows");
  return nearest_among(points, reference, std::min(k, reference.rows - 1), workers);
}

}  // namespace

void run_class_lof(const Call& call) {
  const auto problem = Problem::of(call, 2);
  const auto workers = workers_of(call);
  const auto scores = problem.add_scores(call);
  const auto members = rows_by_class(problem.label, problem.classes.size());
  auto model = call.model();
  for (Index c = 0; c < problem.classes.size(); ++c) {
    if (members[c].empty()) continue;
    const auto prefix = fmt::format("class{}.", c);
    const auto points = take_rows(problem.points, members[c]);
    const auto near = call.learning()
                          ? learn_densities(model, prefix, points, call.integer("k"), workers)
                          : neighbours_in_class(model, prefix, points, call.integer("k"), workers);

    const Index size = model.matrix(prefix + "points").rows;
    const auto theirs = model.vector(prefix + "density", size);
    const auto own = local_densities(near, model.vector(prefix + "radius", size));
    for (Index i = 0; i < near.rows; ++i) {
      double sum = 0;
      for (const auto j : near.of(i)) sum += theirs[j];
      scores[members[c][i]] = sum / double(near.k) / own[i];
    }
  }
  clear_trusted(call, scores);
  explain_doubts(call, problem);
}

}  // namespace graphad::baselines
