// The soft harmonic solution on a quantised graph, for tables whose full graph does not fit.
#include "graph/k_means.hpp"
#include "graph/knn.hpp"
#include "graph/known_cases.hpp"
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

enum BackboneCause : std::int32_t { among_known_cases, near_known_case, among_no_known_case };

/// Names a known bad case other than the row itself: one of its cluster, or else the one that is
/// nearest to its centre.
void explain_by_clusters(const Call& call, ConstMatrix rows, const Clustering& clusters,
                         const Centres& centres, const LabelsView& labels) {
  std::vector<std::int32_t> cases;
  std::vector<std::vector<std::int32_t>> cases_of(centres.count());
  for (std::int32_t i = 0; i < rows.rows; ++i) {
    if (labels.label[i] != labels.positive) continue;
    cases.push_back(i);
    cases_of[clusters.of[i]].push_back(i);
  }
  const Neighbours nearest =
      nearest_among(centres.points, take_rows(rows, cases), 2, workers_of(call));
  Port output = call.output("evidence");
  const auto why = add_contributions(
      output, rows.rows, Texts{"among_known_cases", "near_known_case", "no_known_case"},
      Texts{"one of {typical} similar rows that include {value} known case{s}, such as {other}",
            "no known case is among its {typical} similar rows, and the nearest is {other}",
            "no known case is among its {typical} similar rows"},
      1);
  for (std::int32_t i = 0; i < rows.rows; ++i) {
    const Index centre = clusters.of[i];
    const auto& own = cases_of[centre];
    const Index others = std::ssize(own) - (labels.label[i] == labels.positive ? 1 : 0);
    if (others > 0) {
      why.offer(i, {among_known_cases, 1, double(others), centres.size[centre],
                    own[own[0] == i ? 1 : 0]});
      continue;
    }
    const auto near = nearest.of(centre);
    const auto other = std::ranges::find_if(near, [&](Index place) { return cases[place] != i; });
    put_remark(why, i, 0,
               {.cause = other == near.end() ? among_no_known_case : near_known_case,
                .typical = centres.size[centre],
                .other = other == near.end() ? -1 : cases[*other]});
  }
}

/// A model keeps no ids, so only the count of each centre's known cases can be given.
void explain_by_saved_clusters(const Call& call, std::span<const double> known,
                               std::span<const std::int32_t> centre_of) {
  Port output = call.output("evidence");
  const auto why = add_contributions(
      output, std::ssize(centre_of), Texts{"among_known_cases", "no_known_case"},
      Texts{"resembles {value} known case{s}", "none of the rows most like it is a known case"}, 1);
  for (Index i = 0; i < std::ssize(centre_of); ++i) {
    if (known[centre_of[i]] > 0) {
      why.offer(i, {.cause = 0, .share = 1, .value = known[centre_of[i]]});
    } else {
      put_remark(why, i, 0, {.cause = 1});
    }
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
  if (labels.positive >= 0) {
    model.put_vector("known_cases", take_column(centres.labels, labels.positive));
    explain_by_clusters(call, rows, clusters, centres, labels);
  }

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
  const auto centre_of = nearest_among(rows, centres, 1, workers_of(call)).index;
  if (model.has("known_cases")) {
    explain_by_saved_clusters(call, model.vector("known_cases", centres.rows), centre_of);
  }
  return take_rows(fitted, centre_of);
}

}  // namespace

void run_backbone(const Call& call) {
  const Matrix rows = embedded_rows(call);
  Matrix evidence = call.learning() ? learn_backbone(call, rows) : apply_backbone(call, rows);
  const Port model = call.model();
  finish_evidence(call, std::move(evidence), Classes::load(model));
}

}  // namespace graphad::harmonic
