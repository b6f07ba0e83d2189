#include "linalg/solver.hpp"

#include <fmt/core.h>

#include <cmath>
#include <graphad/plugin.hpp>

#include "linalg/approximate_cholesky.hpp"
#include "linalg/sparse_cholesky.hpp"

namespace graphad {
namespace {

struct FactorBudget {
  Index graph_entries;  // Checked first: ordering a large graph takes longer than iterating on it.
  double operations;
  double factor_entries;
};

constexpr FactorBudget budget_for_solving{20'000, 1e8, 1e7};
constexpr FactorBudget budget_for_inverting{400'000, 5e9, 2e7};
constexpr FactorBudget budget_on_request{5'000'000, 1e12, 2.5e8};

/// B - A X from differences, which keeps the small shifts that rounding drops from the diagonal.
Matrix residual_of(const Csr& graph, std::span<const double> shift, ConstMatrix right,
                   const Matrix& x) {
  Matrix residual(right);
  for (Index i = 0; i < x.rows; ++i) {
    for (Index c = 0; c < x.columns; ++c) residual(i, c) -= shift[i] * x(i, c);
    for (Index entry = graph.start[i]; entry < graph.start[i + 1]; ++entry) {
      for (Index c = 0; c < x.columns; ++c) {
        residual(i, c) -= graph.weight[entry] * (x(i, c) - x(graph.neighbour[entry], c));
      }
    }
  }
  return residual;
}

/// Adds the correction, and returns its size beside the result in the worst column.
double add_correction(Matrix& x, const Matrix& correction) {
  double worst = 0;
  for (Index c = 0; c < x.columns; ++c) {
    double change = 0;
    double size = 0;
    for (Index i = 0; i < x.rows; ++i) {
      x(i, c) += correction(i, c);
      if (!std::isfinite(x(i, c))) return HUGE_VAL;
      change = std::max(change, std::abs(correction(i, c)));
      size = std::max(size, std::abs(x(i, c)));
    }
    if (change > 0) worst = std::max(worst, change / size);
  }
  return worst;
}

Solution solve_and_refine(const Csr& graph, std::span<const double> shift, ConstMatrix right,
                          SparseCholesky& factor) {
  Solution solution{factor.solve(right), {}};
  auto& [method, iterations, error] = solution.report;
  do {
    error = add_correction(solution.values,
                           factor.solve(residual_of(graph, shift, right, solution.values)));
  } while (++iterations < 4 && error > 1e-9);
  return solution;
}

struct Factored {
  std::unique_ptr<SparseCholesky> factor;
  Solution solution;
};

/// A factor that has solved for `right`. `unasked` limits the choice `automatic`.
std::optional<Factored> try_factor(const Csr& graph, std::span<const double> shift,
                                   ConstMatrix right, SolverChoice choice,
                                   const FactorBudget& unasked, const Workers& workers) {
  if (choice == SolverChoice::iterative) return std::nullopt;
  if (right.flat().empty()) {
    return Factored{nullptr, {Matrix(right), {}, std::vector<double>(right.rows)}};
  }

  const bool asked = choice == SolverChoice::cholesky;
  const auto decline = [&](const char* code, const std::string& why) {
    if (asked) throw Error(code, why + R"(; set "solver" to "auto" or "iterative")");
    return std::nullopt;
  };
  const FactorBudget& budget = asked ? budget_on_request : unasked;
  if (graph.entries() > budget.graph_entries) {
    return decline("factor_too_large",
                   fmt::format("the graph has {} edges, and a Cholesky factor is limited to {}",
                               graph.entries() / 2, budget.graph_entries / 2));
  }
  auto factor = sparse_cholesky(graph, shift);
  if (factor->operations() > budget.operations || factor->entries() > budget.factor_entries) {
    return decline("factor_too_large",
                   fmt::format("the Cholesky factor would take {:.1f} GB and {:.1e} operations",
                               factor->entries() * 8e-9, factor->operations()));
  }
  if (factor->factorise(workers)) {
    Solution solution = solve_and_refine(graph, shift, right, *factor);
    if (solution.report.converged()) return Factored{std::move(factor), std::move(solution)};
  }
  return decline("singular_system",
                 "the Cholesky factorisation failed, as some nodes are all but cut off from every "
                 "label");
}

/// Its solutions go to `values`. All three must outlive it.
Systems one_system(std::span<const double> shift, ConstMatrix right, Matrix& values) {
  return {
      .columns = right.columns,
      .shift = [shift](Index) { return std::vector(shift.begin(), shift.end()); },
      .right = [right](Index, Index column) { return take_column(right, column); },
      .take =
          [&values](Index, Index column, std::span<const double> x) {
            for (Index i = 0; i < values.rows; ++i) values(i, column) = x[i];
          },
  };
}

}  // namespace

SolverChoice solver_choice(std::string_view word) {
  if (word == "cholesky") return SolverChoice::cholesky;
  return word == "iterative" ? SolverChoice::iterative : SolverChoice::automatic;
}

void SolveReport::include(const SolveReport& later) {
  method = later.method;
  iterations = std::max(iterations, later.iterations);
  error = std::max(error, later.error);
}

void SolveReport::tell(const Call& call) const {
  call.note("solver", method);
  call.note("iterations", double(iterations));
  call.note("solve_error", error);
  call.note_json("converged", converged() ? "true" : "false");
  if (converged()) return;
  call.warn("not_converged",
            fmt::format("the solve stopped after {} iterations with an error near {:.1g}; a larger "
                        "\"gamma\" or logarithmic weights make it easier",
                        iterations, error));
}

Solution solve(const Csr& graph, std::span<const double> shift, ConstMatrix right,
               SolverChoice choice, const Workers& workers) {
  if (auto exact = try_factor(graph, shift, right, choice, budget_for_solving, workers)) {
    return std::move(exact->solution);
  }
  Solution solution{Matrix(right.rows, right.columns), {}};
  solution.report = solve_iteratively(graph, one_system(shift, right, solution.values), workers);
  return solution;
}

std::optional<Solution> solve_by_factor(const Csr& graph, std::span<const double> shift,
                                        ConstMatrix right, SolverChoice choice,
                                        const Workers& workers) {
  auto exact = try_factor(graph, shift, right, choice, budget_for_inverting, workers);
  if (!exact) return std::nullopt;
  if (exact->factor)
    exact->solution.returning = returning_weights(graph, exact->factor->supernodes(), workers);
  return std::move(exact->solution);
}

FactoredSystem::FactoredSystem(Csr graph, std::vector<double> shift, SolverChoice choice,
                               const Workers& workers)
    : graph_(std::move(graph)), shift_(std::move(shift)) {
  // The shifts' solution is all ones, the direction in which the matrix is nearest to singular.
  const ConstMatrix trial{shift_.data(), nodes(), 1};
  if (auto exact = try_factor(graph_, shift_, trial, choice, budget_for_inverting, workers)) {
    exact_ = std::move(exact->factor);
  } else if (nodes() > 0) {
    approximate_ = std::make_unique<ApproximateCholesky>(graph_, shift_, workers);
  }
}

FactoredSystem::~FactoredSystem() = default;

Solution FactoredSystem::solve(ConstMatrix right, const Workers& workers) const {
  workers.poll();
  if (right.flat().empty()) return {Matrix(right), {}};
  if (exact_) {
    const std::scoped_lock lock(exact_in_use_);
    return solve_and_refine(graph_, shift_, right, *exact_);
  }
  Solution solution{Matrix(right.rows, right.columns), {}};
  solution.report = solve_preconditioned(graph_, *approximate_,
                                         one_system(shift_, right, solution.values), workers);
  return solution;
}

}  // namespace graphad
