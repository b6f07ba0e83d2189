// The three harmonic steps, which differ only in their label weight and gamma.
#include "graph/harmonic.hpp"

#include <fmt/core.h>

#include "graph/known_cases.hpp"
#include "graph/round.hpp"
#include "plugins/harmonic/edge_weights.hpp"
#include "plugins/harmonic/evidence.hpp"
#include "plugins/harmonic/steps.hpp"
#include "support/known_ids.hpp"

namespace graphad::harmonic {
namespace {

void describe_solution(const Call& call, const HarmonicSolution& solution, bool for_learner) {
  solution.report.tell(call);
  if (!call.flag("in_sample")) {
    call.note("held_out",
              solution.folds == 0 ? "exactly" : fmt::format("in {} folds", solution.folds));
  }
  call.note("undecided", double(solution.undecided_nodes));
  // A learner has other evidence, and has seen rows that no label reaches.
  if (solution.undecided_nodes == 0 || for_learner) return;
  const auto graph = call.input("graph").name();
  if (solution.undecided_nodes == solution.fitted.rows) {
    call.warn("undecided",
              fmt::format("no labelled id occurs in {}, so there is nothing to spread; give data "
                          "that holds some of the labelled ids, or choose another method",
                          graph));
    return;
  }
  call.warn(
      "undecided",
      fmt::format("{} of {} rows are undecided: {} has {} component{} with no label",
                  solution.undecided_nodes, solution.fitted.rows, graph,
                  solution.undecided_components, solution.undecided_components == 1 ? "" : "s"));
}

/// Also writes the evidence that a learner may be taught with.
HarmonicSolution solve_for_learner(const Call& call, const Csr& graph, const LabelsView& labels,
                                   const Classes& classes, const HarmonicOptions& options) {
  // With more, a fold has so few of a row's look-alikes that their evidence tells its label.
  constexpr Index learner_folds = 5;
  HarmonicOptions by_folds = options;
  by_folds.folds = learner_folds;
  by_folds.fold_every_row = true;
  HarmonicSolution solution = harmonic_solution(graph, labels, by_folds, workers_of(call));
  Matrix folded = solution.held_out;
  adjust_evidence(call, folded, classes);
  call.output("evidence").put_matrix("folded", folded.view());
  if (options.folds != learner_folds || call.is("solver", "cholesky")) {
    return harmonic_solution(graph, labels, options, workers_of(call));
  }
  // The same solves serve both ends, once unlabelled rows have all the labels back.
  for (Index i = 0; i < folded.rows; ++i) {
    if (labels.label[i] != LabelsView::unknown) continue;
    std::ranges::copy(solution.fitted.row(i), solution.held_out.row(i).begin());
  }
  return solution;
}

void solve_on_graph(const Call& call, const LabelsView& labels, const Classes& classes,
                    const HarmonicOptions& options, bool for_learner) {
  const WeightedGraph weighted = weighted_graph(call);
  HarmonicSolution solution =
      for_learner ? solve_for_learner(call, weighted.graph, labels, classes, options)
                  : harmonic_solution(weighted.graph, labels, options, workers_of(call));
  describe_solution(call, solution, for_learner);
  explain_by_known_cases(call, weighted.graph, labels, solution.fitted);

  if (call.learning() && call.input("graph").has("similarity")) {
    Port model = call.model();
    model.put_matrix("fitted", solution.fitted.view());
    model.put_vector("label", labels.label);
    weighted.save_weighting(model);
  }
  if (call.flag("in_sample")) {
    blame_other_classes(solution.held_out, labels.label);
  } else {
    note_accuracy(call, solution.held_out, labels.label, classes);
  }
  finish_evidence(call, std::move(solution.held_out), classes);
}

/// F(x) = sum_j w_xj F[j] / (sum_j w_xj + gamma): what x would get as one more unlabelled node,
/// if it did not move the others.
void extend_to_new_rows(const Call& call, const Classes& classes, double gamma) {
  const Port model = call.model();
  const LabelsView reference{model.vector<std::int32_t>("label"), classes.names, classes.positive};
  const ConstMatrix fitted = load_fitted(model, std::ssize(reference.label), classes.names.size());
  const Links links = weighted_links(call, fitted.rows);

  Matrix evidence(links.row.rows, fitted.columns);
  Matrix support(links.row.rows, links.row.columns);
  for (Index i = 0; i < evidence.rows; ++i) {
    double total = gamma;
    for (const double weight : links.weight.row(i)) total += weight;
    for (Index j = 0; j < links.row.columns && total > 0; ++j) {
      for (Index c = 0; c < fitted.columns; ++c) {
        evidence(i, c) += links.weight(i, j) / total * fitted(links.row(i, j), c);
      }
      if (classes.positive < 0) continue;
      support(i, j) = links.weight(i, j) * fitted(links.row(i, j), classes.positive);
    }
  }
  if (classes.positive >= 0) {
    Port output = call.output("evidence");
    explain_by_model_neighbours(output, links.row, support, reference);
  }
  finish_evidence(call, std::move(evidence), classes);
}

void spread_labels(const Call& call, double label_weight, double gamma, bool for_learner = false) {
  const HarmonicOptions options{.label_weight = label_weight,
                                .gamma = gamma,
                                .solver = solver_choice(call.text("solver")),
                                .folds = call.flag("in_sample") ? 0 : call.integer("folds"),
                                .seed = call.seed()};
  const Port graph = call.input("graph");
  Port model = call.model();
  if (call.learning()) {
    const LabelsView labels = call.input("labels").labels();
    Classes::save(labels, model);
    if (!graph.has("similarity")) save_labelled_ids(labels, graph.ids(), model);
    solve_on_graph(call, labels, Classes::load(model), options, for_learner);
    return;
  }

  const Classes classes = Classes::load(model);
  if (graph.has("similarity")) {
    extend_to_new_rows(call, classes, gamma);
    return;
  }
  const auto [label, trusted] = recall_labels(model, graph.ids(), classes.names.size());
  call.note("known_ids",
            double(std::ssize(label) - std::ranges::count(label, LabelsView::unknown)));
  solve_on_graph(call, {label, classes.names, classes.positive, trusted}, classes, options,
                 for_learner);
}

}  // namespace

void run_harmonic(const Call& call) {
  spread_labels(call, HarmonicOptions::clamped, 0);
  const Port model = call.model();
  if (std::ranges::count_if(Classes::load(model).sizes, [](double size) { return size > 0; }) !=
      1) {
    return;
  }
  call.warn("one_class",
            "with labels of one class alone, harmonic gives every row that they reach the same "
            "score; to rank rows by how near they are, use regularized_harmonic");
}

void run_regularized_harmonic(const Call& call) {
  spread_labels(call, HarmonicOptions::clamped, call.number("gamma"));
}

void run_soft_harmonic(const Call& call) {
  if (Round::is_on(call)) return run_soft_harmonic_round(call);
  spread_labels(call, call.number("label_weight"), call.number("gamma"), call.flag("for_learner"));
}

}  // namespace graphad::harmonic
