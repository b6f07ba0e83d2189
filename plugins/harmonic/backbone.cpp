// The soft harmonic solution on a quantised graph, for tables whose full graph does not fit.
#include "graph/k_means.hpp"
#include "graph/knn.hpp"
#include "linalg/solver.hpp"
#include "plugins/harmonic/embedding.hpp"
#include "plugins/harmonic/evidence.hpp"
#include "plugins/harmonic/quantised.hpp"
#include "plugins/harmonic/steps.hpp"

namespace graphad::harmonic {
namespace {

Index backbone_size(const Call& call, Index rows) {
  return call.is("centres", "auto") ? std::clamp<Index>(rows / 10, 50, 2000)
                                    : call.integer("centres");
}

Centres count_rows(const Clustering& clusters, const LabelsView& labels) {
  const Index count = clusters.centres.rows;
  Centres centres{clusters.centres, std::vector<double>(count),
                  Matrix(count, labels.classes.size())};
  for (std::size_t i = 0; i < clusters.of.size(); ++i) {
    ++centres.size[clusters.of[i]];
    if (labels.label[i] >= 0) ++centres.labels(clusters.of[i], labels.label[i]);
  }
  return centres;
}

/// A centre's evidence without one of its labels, (F - h Y) / (1 - h) with h = c (A^-1)_aa. It is
/// summed from what remains, since for a large c that form would cancel.
void hold_out_label(const QuantisedSystem& system, const Solution& solution, const Centres& centres,
                    double label_weight, double gamma, Index centre, std::int32_t label,
                    std::span<double> evidence) {
  const Csr& graph = system.graph;
  const double echo = solution.returning[centre];
  double leaving = -echo;
  for (const double weight : graph.weights(centre)) leaving += weight;
  const double divisor = std::max(leaving, 0.0) + gamma * centres.size[centre] +
                         label_weight * (centres.labelled(centre) - 1);

  for (Index c = 0; c < std::ssize(evidence); ++c) {
    double inflow = -echo * solution.values(centre, c);
    for (Index e = graph.start[centre]; e < graph.start[centre + 1]; ++e) {
      inflow += graph.weight[e] * solution.values(graph.neighbour[e], c);
    }
    const double held = label_weight * (centres.labels(centre, c) - (c == label ? 1 : 0));
    evidence[c] = std::min((std::max(inflow, 0.0) + held) / divisor, 1.0);
  }
}

Matrix learn_backbone(const Call& call, ConstMatrix rows) {
  const Workers workers = workers_of(call);
  const LabelsView labels = call.input("labels").labels();
  const double label_weight = call.number("label_weight");
  const double gamma = call.number("gamma");

  // Labels play no part in placing the centres, or a wrong one would get a centre of its own.
  const Clustering clusters =
      k_means(rows, backbone_size(call, rows.rows), call.integer("rounds"), call.seed(), workers);
  const Centres centres = count_rows(clusters, labels);
  const Neighbours neighbours = nearest_neighbours(centres.points, call.integer("k"), workers);
  const QuantisedSystem system =
      quantised_system(gaussian_graph(neighbours, {.width = centre_kernel_width}, workers).graph,
                       centres, label_weight, gamma);
  Solution solution =
      solve_by_factor(system.graph, system.shift, system.right, SolverChoice::cholesky, workers)
          .value();
  for (double& value : solution.values.values) value = std::clamp(value, 0.0, 1.0);
  solution.report.tell(call);
  call.note("centres", double(centres.count()));

  Port model = call.model();
  Classes::save(labels, model);
  model.put_matrix("centres", centres.points.view());
  model.put_matrix("fitted", solution.values.view());

  Matrix evidence = take_rows(solution.values, clusters.of);
  for (Index i = 0; i < rows.rows; ++i) {
    if (labels.label[i] < 0) continue;
    hold_out_label(system, solution, centres, label_weight, gamma, clusters.of[i], labels.label[i],
                   evidence.row(i));
  }
  note_accuracy(call, evidence, labels.label, Classes::load(model));
  return evidence;
}

Matrix apply_backbone(const Call& call, ConstMatrix rows) {
  const Port model = call.model();
  const ConstMatrix centres = load_embedded(model, "centres", rows.columns);
  const ConstMatrix fitted = load_fitted(model, centres.rows, model.texts("classes").size());
  if (centres.rows == 0) return {rows.rows, fitted.columns};
  return take_rows(fitted, nearest_among(rows, centres, 1, workers_of(call)).index);
}

}  // namespace

void run_backbone(const Call& call) {
  const Matrix rows = embedded_rows(call);
  Matrix evidence = call.learning() ? learn_backbone(call, rows) : apply_backbone(call, rows);
  const Port model = call.model();
  finish_evidence(call, std::move(evidence), Classes::load(model));
}

}  // namespace graphad::harmonic
