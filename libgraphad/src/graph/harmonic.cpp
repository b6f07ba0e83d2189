#include "graph/harmonic.hpp"

#include <cmath>

#include "graph/components.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

constexpr std::int32_t no_fold = -1;

/// The linear system, with all labels or without one fold of them.
struct HarmonicSystem {
  const Csr& graph;
  std::span<const std::int32_t> label;
  double gamma;
  Components components;
  std::vector<double> degrees;
  std::vector<double> fit;  // The diagonal of C.
  std::vector<std::int32_t> fold;

  [[nodiscard]] bool uses(Index node, Index without) const {
    return label[node] >= 0 && (without == no_fold || fold[node] != without);
  }

  [[nodiscard]] std::vector<Index> labels_per_component(Index without) const {
    std::vector<Index> counts(components.count);
    for (Index i = 0; i < graph.nodes(); ++i) counts[components.of[i]] += uses(i, without) ? 1 : 0;
    return counts;
  }

  /// A component with no label has F = 0 whatever its shift, so it gets one that is safely regular.
  [[nodiscard]] std::vector<double> shift(Index without) const {
    const auto counts = labels_per_component(without);
    std::vector<double> shifts(graph.nodes());
    for (Index i = 0; i < graph.nodes(); ++i) {
      const double own = gamma + (uses(i, without) ? fit[i] : 0);
      shifts[i] = counts[components.of[i]] > 0 ? own : 1 + degrees[i];
    }
    return shifts;
  }

  [[nodiscard]] std::vector<double> right(Index without, Index of_class) const {
    std::vector<double> column(graph.nodes());
    for (Index i = 0; i < graph.nodes(); ++i) {
      if (label[i] == of_class && uses(i, without)) column[i] = fit[i];
    }
    return column;
  }
};

HarmonicSystem harmonic_system(const Csr& graph, const LabelsView& labels,
                               const HarmonicOptions& options) {
  HarmonicSystem system{graph, labels.label, options.gamma, components_of(graph),
                        weighted_degrees(graph)};
  // A weight that rounds the rest of its diagonal away clamps its node to the last bit, so one
  // formula serves the hard and the soft solutions.
  double largest = 1 + options.gamma;
  for (const double degree : system.degrees) largest = std::max(largest, degree);
  const double clamp = std::ldexp(1.0, std::ilogb(largest) + 70);

  system.fit.resize(graph.nodes());
  for (Index i = 0; i < graph.nodes(); ++i) {
    const bool trusted = !labels.trusted.empty() && labels.trusted[i] != 0;
    if (labels.label[i] >= 0)
      system.fit[i] = trusted ? clamp : std::min(options.label_weight, clamp);
  }
  return system;
}

/// Of the weight that reaches node i, q_i F[i] is only its own echo. So without its label
/// F[i] = (sum_j w_ij F[j] - q_i F[i]) / (d_i + gamma - q_i), which holds for clamped nodes too.
Matrix leave_one_out(const HarmonicSystem& system, const Solution& solution) {
  const Matrix& fitted = solution.values;
  const Csr& graph = system.graph;
  const auto counts = system.labels_per_component(no_fold);
  Matrix held_out = fitted;
  for (Index i = 0; i < fitted.rows; ++i) {
    if (system.label[i] < 0) continue;
    const auto row = held_out.row(i);
    std::ranges::fill(row, 0);
    if (counts[system.components.of[i]] == 1) continue;

    for (Index e = graph.start[i]; e < graph.start[i + 1]; ++e) {
      for (Index c = 0; c < fitted.columns; ++c) {
        row[c] += graph.weight[e] * fitted(graph.neighbour[e], c);
      }
    }
    double total = 0;
    for (Index c = 0; c < fitted.columns; ++c) {
      const double rest = row[c] - solution.returning[i] * fitted(i, c);
      row[c] = rest > 1e-11 * row[c] ? rest : 0;  // Rounding must not leak the label back in.
      total += row[c];
    }
    if (total == 0) continue;
    const double divisor =
        std::max(system.degrees[i] + system.gamma - solution.returning[i], total);
    for (double& value : row) value /= divisor;
  }
  return held_out;
}

/// Unlabelled rows are either in no fold, or dealt out as one more class.
std::vector<std::int32_t> folds_of(const LabelsView& labels, const HarmonicOptions& options) {
  std::vector<std::int32_t> strata(labels.label.begin(), labels.label.end());
  if (options.fold_every_row) {
    std::ranges::replace(strata, LabelsView::unknown, std::int32_t(labels.classes.size()));
  }
  return stratified_folds(strata, options.folds, options.seed);
}

void solve_by_folds(const HarmonicSystem& system, HarmonicSolution& result,
                    const Workers& workers) {
  std::vector<std::int32_t> classes;  // Those with no rows need no solve.
  for (std::int32_t c = 0; c < result.fitted.columns; ++c) {
    if (std::ranges::find(system.label, c) != system.label.end()) classes.push_back(c);
  }
  result.held_out = result.fitted;

  // The first system has all the labels, and each further one lacks a fold.
  const auto take = [&](Index which, Index column, std::span<const double> solution) {
    for (Index i = 0; i < std::ssize(solution); ++i) {
      if (which == 0) result.fitted(i, classes[column]) = solution[i];
      if (system.fold[i] == which - 1) result.held_out(i, classes[column]) = solution[i];
    }
  };
  result.report = solve_iteratively(
      system.graph,
      {1 + result.folds, std::ssize(classes), [&](Index which) { return system.shift(which - 1); },
       [&](Index which, Index column) { return system.right(which - 1, classes[column]); }, take},
      workers);
}

/// False if no factor is to be had.
bool solve_at_once(const HarmonicSystem& system, const HarmonicOptions& options,
                   HarmonicSolution& result, const Workers& workers) {
  Matrix right(result.fitted.rows, result.fitted.columns);
  for (Index i = 0; i < right.rows; ++i) {
    if (system.label[i] >= 0) right(i, system.label[i]) = system.fit[i];
  }
  const auto shift = system.shift(no_fold);
  const bool hold_out = options.folds >= 2;
  auto solution = hold_out ? solve_by_factor(system.graph, shift, right, options.solver, workers)
                           : solve(system.graph, shift, right, options.solver, workers);
  if (!solution) return false;
  result.held_out = hold_out ? leave_one_out(system, *solution) : solution->values;
  result.fitted = std::move(solution->values);
  result.report = solution->report;
  return true;
}

}  // namespace

HarmonicSolution harmonic_solution(const Csr& graph, const LabelsView& labels,
                                   const HarmonicOptions& options, const Workers& workers) {
  HarmonicSystem system = harmonic_system(graph, labels, options);
  HarmonicSolution result{Matrix(graph.nodes(), labels.classes.size())};

  const bool must_fold = options.fold_every_row && options.folds >= 2;
  if (must_fold || !solve_at_once(system, options, result, workers)) {
    system.fold = folds_of(labels, options);
    result.folds = system.fold.empty() ? 0 : 1 + std::ranges::max(system.fold);
    solve_by_folds(system, result, workers);
  }
  // The exact values lie in [0, 1]; a solve that broke down has said so in its report.
  for (Matrix* values : {&result.fitted, &result.held_out}) {
    for (double& value : values->values) value = value > 0 ? std::min(value, 1.0) : 0;
  }

  const auto counts = system.labels_per_component(no_fold);
  result.undecided_components = std::ranges::count(counts, 0);
  result.undecided_nodes = std::ranges::count_if(
      system.components.of, [&](std::int32_t component) { return counts[component] == 0; });
  return result;
}

}  // namespace graphad
