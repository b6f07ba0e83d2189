// Solves (L + diag(shift)) X = B, where L is the Laplacian of a symmetric graph with positive
// weights. Shifts are non-negative, and each component needs a positive one.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad {

class ApproximateCholesky;
class Call;
class SparseCholesky;

enum class SolverChoice : std::uint8_t { automatic, cholesky, iterative };

/// From "auto", "cholesky" or "iterative".
[[nodiscard]] SolverChoice solver_choice(std::string_view word);

/// An error is the largest in a column, as a share of that column's largest value.
constexpr double solve_tolerance = 1e-6;

struct SolveReport {
  /// "cholesky", "cg_diagonal" or "cg_approximate_cholesky".
  std::string_view method = "cholesky";
  Index iterations = 0;  ///< The most that a column took.
  double error = 0;      ///< A bound for "cg_diagonal", otherwise an estimate.

  [[nodiscard]] bool converged() const { return error <= solve_tolerance; }
  /// Keeps the worse of each figure, and the method of `later`.
  void include(const SolveReport& later);
  /// Notes the figures in the run's summary, and warns if the solve did not converge.
  void tell(const Call& call) const;
};

struct Solution {
  Matrix values;
  SolveReport report;
  /// From `solve_by_factor`: q_i = sum over j of w_ij G_ji / G_ii, where G is the inverse. This is
  /// the part of a node's degree that leads back to it, so G_ii = 1 / (d_i + shift_i - q_i).
  std::vector<double> returning{};
};

/// `automatic` factors small systems and iterates on the others.
[[nodiscard]] Solution solve(const Csr& graph, std::span<const double> shift, ConstMatrix right,
                             SolverChoice choice, const Workers& workers = {});

/// Solves by a sparse Cholesky factor, and fills `returning` by selected inversion. Gives nothing
/// for `iterative`, nor for `automatic` if that would take more than about a second or fails. For
/// `cholesky`, throws Error if the factor would not fit or the matrix is numerically singular.
[[nodiscard]] std::optional<Solution> solve_by_factor(const Csr& graph,
                                                      std::span<const double> shift,
                                                      ConstMatrix right, SolverChoice choice,
                                                      const Workers& workers = {});

/// One system, factorised once for right-hand sides that come later: exactly where
/// `solve_by_factor` would, and otherwise approximately, to precondition conjugate gradients.
class FactoredSystem {
 public:
  FactoredSystem(Csr graph, std::vector<double> shift, SolverChoice choice, const Workers& workers);
  FactoredSystem(const FactoredSystem&) = delete;
  FactoredSystem& operator=(const FactoredSystem&) = delete;
  ~FactoredSystem();

  [[nodiscard]] Index nodes() const { return graph_.nodes(); }
  /// Safe side by side.
  [[nodiscard]] Solution solve(ConstMatrix right, const Workers& workers) const;

 private:
  Csr graph_;
  std::vector<double> shift_;
  std::unique_ptr<SparseCholesky> exact_;
  std::unique_ptr<ApproximateCholesky> approximate_;
  mutable std::mutex exact_in_use_;  ///< CHOLMOD solves in a workspace of the factor's.
};

/// Systems on one graph that differ in their shifts, such as the folds of a cross-validation.
/// They are asked for and handed back a column at a time, from any thread, so few are in memory.
struct Systems {
  Index count = 1;
  Index columns = 1;  ///< Right-hand sides of each.
  std::function<std::vector<double>(Index system)> shift;
  std::function<std::vector<double>(Index system, Index column)> right;
  std::function<void(Index system, Index column, std::span<const double> solution)> take;
};

/// Conjugate gradients on up to eight columns in each pass over the graph. They are preconditioned
/// by the diagonal while that converges quickly, and otherwise by an approximate Cholesky factor.
SolveReport solve_iteratively(const Csr& graph, const Systems& systems,
                              const Workers& workers = {});
/// The same for one system whose approximate factor is at hand.
SolveReport solve_preconditioned(const Csr& graph, const ApproximateCholesky& factor,
                                 const Systems& system, const Workers& workers);

}  // namespace graphad
