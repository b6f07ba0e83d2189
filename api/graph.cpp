#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <graphad/graph.hpp>

#include "api/graph_arguments.hpp"
#include "graph/components.hpp"
#include "graph/harmonic.hpp"
#include "graph/knn.hpp"
#include "graph/laplacian.hpp"
#include "host/blas_guard.hpp"
#include "host/monitor.hpp"

namespace graphad {
namespace {

CsrMatrix public_matrix(Csr matrix) {
  return {std::move(matrix.start), std::move(matrix.neighbour), std::move(matrix.weight)};
}

NodeValues node_values(Matrix values, const SolveReport& report, Monitor& monitor) {
  if (!report.converged()) {
    monitor.warn("not_converged",
                 fmt::format("the solve stopped after {} iterations with an error near {:.1g}; a "
                             "larger shift or less extreme weights make it easier",
                             report.iterations, report.error));
  }
  return {values.rows, values.columns, std::move(values.values), report.error, report.converged()};
}

SolverChoice choice_of(SolverKind kind) {
  if (kind == SolverKind::cholesky) return SolverChoice::cholesky;
  return kind == SolverKind::iterative ? SolverChoice::iterative : SolverChoice::automatic;
}

/// What each row of the matrix sums to, and the caller's shift.
std::vector<double> total_shifts(const SplitMatrix& matrix, std::span<const double> given) {
  const Index n = matrix.graph.nodes();
  require_argument(given.size() <= 1 || std::ssize(given) == n,
                   "shift: give nothing, one number, or one for each node");
  require_moderate({given.data(), std::ssize(given), 1}, "shift");
  require_argument(std::ranges::all_of(given, [](double shift) { return shift >= 0; }),
                   "shift: may not be negative");
  const auto degrees = weighted_degrees(matrix.graph);
  std::vector<double> shifts(n);
  for (Index i = 0; i < n; ++i) {
    // The caller's sum of the weights and ours may differ by this much.
    const double rounding = 1e-15 * double(matrix.graph.degree(i) + 8) * degrees[i];
    const double excess = matrix.diagonal[i] - degrees[i];
    if (excess < -rounding) {
      throw Error("bad_argument",
                  fmt::format("matrix: row {} sums to {}, and may not be negative; give the "
                              "combinatorial Laplacian D - W, computed in double precision",
                              i, excess));
    }
    shifts[i] = excess > rounding ? excess : 0;
    if (!given.empty()) shifts[i] += given[given.size() == 1 ? 0 : i];
  }
  return shifts;
}

/// The components with no shift, on each of which the constant vector is in the null space.
class NullSpace {
 public:
  /// Grounds one node of each, by a shift. For a right-hand side that sums to 0 there, that node's
  /// value is 0 and the shift does nothing, so the regular system solves the singular one.
  NullSpace(const Csr& graph, std::span<double> shift) {
    const Components components = components_of(graph);
    std::vector<std::vector<std::int32_t>> members(components.count);
    for (std::int32_t i = 0; i < graph.nodes(); ++i) members[components.of[i]].push_back(i);
    const auto degrees = weighted_degrees(graph);
    for (auto& nodes : members) {
      if (std::ranges::any_of(nodes, [&](Index i) { return shift[i] > 0; })) continue;
      const Index ground = std::ranges::max(nodes, {}, [&](Index i) { return degrees[i]; });
      shift[ground] = degrees[ground] > 0 ? degrees[ground] : 1;
      singular_.push_back(std::move(nodes));
    }
  }

  void project_out(Matrix& values) const {
    for (const auto& nodes : singular_) {
      for (Index c = 0; c < values.columns; ++c) {
        double sum = 0;
        for (const Index i : nodes) sum += values(i, c);
        for (const Index i : nodes) values(i, c) -= sum / double(nodes.size());
      }
    }
  }

 private:
  std::vector<std::vector<std::int32_t>> singular_;
};

}  // namespace

CsrMatrix to_csr(const GraphView& graph) { return public_matrix(checked_adjacency(graph)); }

CsrMatrix knn_adjacency(MatrixView<const double> points, const KnnOptions& options,
                        const Context& context) {
  require_argument(options.k >= 1 && options.k <= 1000, "k: must be from 1 to 1000");
  require_argument(options.width > 0 && std::isfinite(options.width), "width: must be positive");
  require_argument(points.columns > 0, "points: need at least one column");
  require_moderate(points, "points");
  Monitor monitor(context);
  const Workers workers = monitor.workers();
  const Neighbours neighbours =
      nearest_neighbours(points, options.k, workers,
                         options.exact ? SearchLimits{.exact_rows = INT32_MAX} : SearchLimits{});
  if (!neighbours.exact) {
    monitor.warn("approximate_search",
                 fmt::format("the search found about {:.1f}% of the true neighbours; `exact` finds "
                             "all, in up to quadratic time",
                             100 * neighbours.recall));
  }
  return public_matrix(gaussian_graph(neighbours, {.width = options.width}, workers).graph);
}

CsrMatrix laplacian_matrix(const CsrMatrix& adjacency, LaplacianForm form) {
  auto kind = LaplacianKind::combinatorial;
  if (form == LaplacianForm::normalised) kind = LaplacianKind::normalised;
  if (form == LaplacianForm::random_walk) kind = LaplacianKind::random_walk;
  return public_matrix(laplacian_of(split_symmetric(adjacency, OffDiagonal::weights).graph, kind));
}

struct LaplacianSolver::State {
  NullSpace null_space;
  FactoredSystem system;

  State(Csr graph, std::vector<double> shift, SolverChoice choice, const Workers& workers)
      : null_space(graph, shift), system(std::move(graph), std::move(shift), choice, workers) {}
};

LaplacianSolver::LaplacianSolver(const CsrMatrix& matrix, const LaplacianSolverOptions& options,
                                 const Context& context) {
  auto split = split_symmetric(matrix, OffDiagonal::negated_weights);
  auto shift = total_shifts(split, options.shift);
  Monitor monitor(context);
  const BlasGuard one_thread;
  state_ = std::make_shared<const State>(std::move(split.graph), std::move(shift),
                                         choice_of(options.solver), monitor.workers());
}

NodeValues LaplacianSolver::solve(MatrixView<const double> right, const Context& context) const {
  if (right.rows != state_->system.nodes()) {
    throw Error("bad_argument", fmt::format("the right-hand side has {} rows, and the matrix {}",
                                            right.rows, state_->system.nodes()));
  }
  require_moderate(right, "right-hand side");
  Monitor monitor(context);
  const BlasGuard one_thread;
  Matrix consistent(right);
  state_->null_space.project_out(consistent);
  Solution solution = state_->system.solve(consistent, monitor.workers());
  state_->null_space.project_out(solution.values);
  return node_values(std::move(solution.values), solution.report, monitor);
}

NodeValues harmonic_function(const CsrMatrix& adjacency, std::span<const std::int32_t> labels,
                             const HarmonicFunctionOptions& options, const Context& context) {
  const Csr graph = split_symmetric(adjacency, OffDiagonal::weights).graph;
  require_argument(std::ssize(labels) == graph.nodes(), "labels: give one for each node");
  require_argument(options.label_weight > 0, "label_weight: must be positive");
  require_argument(options.gamma >= 0 && options.gamma <= 1e100, "gamma: must be from 0 to 1e100");
  Texts classes;
  for (const Index label : labels) {
    require_argument(label >= LabelsView::unknown && label < std::max<Index>(graph.nodes(), 256),
                     "labels: number the classes 0, 1, 2 and so on, and give -1 for unknown");
    while (classes.size() <= label) classes.push_back({});
  }
  Monitor monitor(context);
  const BlasGuard one_thread;
  auto solution = harmonic_solution(graph, {labels, classes},
                                    {.label_weight = options.label_weight,
                                     .gamma = options.gamma,
                                     .solver = choice_of(options.solver)},
                                    monitor.workers());
  return node_values(std::move(solution.fitted), solution.report, monitor);
}

}  // namespace graphad
