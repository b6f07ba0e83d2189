#include "linalg/conjugate_gradients.hpp"
#include "linalg/solver.hpp"

namespace graphad {
namespace {

constexpr Index widest_pack = 8;

// Building an approximate factor and solving with it costs about this many diagonal iterations.
constexpr Index diagonal_patience = 120;
constexpr Index factor_patience = 1000;

/// Solves runs of columns, which are numbered through all the systems.
struct PackSolver {
  const Csr& graph;
  const Systems& systems;
  std::span<const double> degrees;
  const ApproximateCholesky* factor;
  Workers workers;

  /// Without a factor, columns that do not converge are not handed back.
  template <int Width>
  [[nodiscard]] SolveReport solve_as(Index first, int count) const {
    ConjugateGradients<Width> solver(graph, degrees, factor, workers);
    std::vector<double> shift;
    for (int c = 0; c < count; ++c) {
      const auto [system, column] = std::div(first + c, systems.columns);
      if (c == 0 || column == 0) shift = systems.shift(system);
      // The diagonal's stopping rule needs positive shifts.
      if (factor == nullptr && std::ranges::count(shift, 0.0) > 0) return {.error = HUGE_VAL};
      solver.set_column(c, shift, systems.right(system, column));
    }
    // A wide pass serves several systems, each of which would need a factor of its own.
    const Index spanned = block_count(count, systems.columns);
    const SolveReport report =
        solver.run(factor != nullptr ? factor_patience : diagonal_patience * (1 + spanned / 2));
    if (factor == nullptr && !report.converged()) return report;
    for (int c = 0; c < count; ++c) {
      const auto [system, column] = std::div(first + c, systems.columns);
      systems.take(system, column, solver.column(c));
    }
    return report;
  }

  /// As many of the columns from `first` to `end` as fit in a pack.
  [[nodiscard]] SolveReport solve(Index first, Index end) const {
    const int count = int(std::min(widest_pack, end - first));
    if (count == 1) return solve_as<1>(first, count);
    if (count == 2) return solve_as<2>(first, count);
    return count <= 4 ? solve_as<4>(first, count) : solve_as<widest_pack>(first, count);
  }
};

}  // namespace

SolveReport solve_preconditioned(const Csr& graph, const ApproximateCholesky& factor,
                                 const Systems& system, const Workers& workers) {
  const auto degrees = weighted_degrees(graph);
  const PackSolver solver{graph, system, degrees, &factor, workers};
  SolveReport report;
  for (Index first = 0; first < system.columns; first += widest_pack) {
    report.include(solver.solve(first, system.columns));
  }
  return report;
}

SolveReport solve_iteratively(const Csr& graph, const Systems& systems, const Workers& workers) {
  const auto degrees = weighted_degrees(graph);
  const Index total = systems.count * systems.columns;
  SolveReport report{"cg_diagonal"};

  Index solved = 0;
  for (; solved < total; solved += widest_pack) {
    const auto pack = PackSolver{graph, systems, degrees, nullptr, workers}.solve(solved, total);
    if (!pack.converged()) break;
    report.include(pack);
  }
  if (solved >= total) return report;

  const Index first_system = solved / systems.columns;
  std::vector<SolveReport> reports(systems.count - first_system);
  const Workers inner = reports.size() == 1 ? workers : workers.serial();
  workers.for_each(std::ssize(reports), [&](Index item) {
    const Index system = first_system + item;
    const ApproximateCholesky factor(graph, systems.shift(system), inner);
    const PackSolver solver{graph, systems, degrees, &factor, inner};
    const Index end = (system + 1) * systems.columns;
    for (Index first = std::max(solved, end - systems.columns); first < end; first += widest_pack) {
      reports[item].include(solver.solve(first, end));
    }
  });
  for (const auto& later : reports) report.include(later);
  return report;
}

}  // namespace graphad
