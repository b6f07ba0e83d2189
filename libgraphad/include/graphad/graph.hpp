// The graph layer by itself: Laplacians, kNN graphs, a solver and harmonic solutions.
// docs/graph-layer.md is the tutorial; eigen.hpp and boost.hpp have the adapters.
// Whatever is wrong with an argument throws Error. Results do not depend on the number of threads.
#pragma once

#include <graphad/context.hpp>
#include <graphad/views.hpp>
#include <limits>
#include <memory>

namespace graphad {

/// A square matrix in compressed sparse rows; SciPy calls the arrays indptr, indices and data.
/// In an argument, a row's columns may come in any order, and repeated entries are summed.
/// In a result they rise.
struct CsrMatrix {
  std::vector<Index> start{0};  ///< Where each row begins, and then the number of entries.
  std::vector<std::int32_t> column{};
  std::vector<double> value{};

  [[nodiscard]] Index size() const { return Index(start.size()) - 1; }
};

/// The symmetric adjacency matrix of a list of edges. Each edge counts in both directions, parallel
/// edges are summed, and self-loops are left out. Weights may not be negative.
[[nodiscard]] GRAPHAD_EXPORT CsrMatrix to_csr(const GraphView& graph);

struct KnnOptions {
  Index k = 15;
  double width = 0.5;  ///< > 0: the kernel's scale, as a share of the k-th squared distance.
  bool exact = false;  ///< Otherwise, over 40,000 points, the search may miss some neighbours.
};

/// Joins two points if either is among the other's k nearest by Euclidean distance d, with weight
/// exp(-d^2 / (width r_i r_j)), where r is the distance to the k-th neighbour. All weights are then
/// scaled to a mean degree of 1. Columns are used as they are.
[[nodiscard]] GRAPHAD_EXPORT CsrMatrix knn_adjacency(MatrixView<const double> points,
                                                     const KnnOptions& options = {},
                                                     const Context& context = {});

enum class LaplacianForm : std::uint8_t {
  combinatorial,  ///< D - W
  normalised,     ///< I - D^-1/2 W D^-1/2
  random_walk,    ///< I - D^-1 W
};

/// W must be symmetric and not negative; its diagonal is ignored. An isolated node has an empty row
/// in every form.
[[nodiscard]] GRAPHAD_EXPORT CsrMatrix
laplacian_matrix(const CsrMatrix& adjacency, LaplacianForm form = LaplacianForm::combinatorial);

enum class SolverKind : std::uint8_t {
  automatic,  ///< `cholesky` where that takes about a second or less.
  cholesky,   ///< An exact sparse factor. Throws Error if it would not fit.
  iterative,  ///< Conjugate gradients with an approximate factor, in near-linear time and memory.
};

/// A dense result with one row for each node.
struct NodeValues {
  Index rows = 0;
  Index columns = 0;
  std::vector<double> values{};  ///< Row-major.
  double error = 0;       ///< Estimated, in the worst column, as a share of its largest value.
  bool converged = true;  ///< The error is at most 1e-6. If not, the context is warned too.

  [[nodiscard]] MatrixView<const double> view() const { return {values.data(), rows, columns}; }
};

struct LaplacianSolverOptions {
  /// Added to the diagonal: nothing, one number for all nodes, or one for each. None is negative.
  /// A small shift is better given here than in the matrix, whose diagonal would round it away.
  std::vector<double> shift{};
  SolverKind solver = SolverKind::automatic;
};

/// Factorises A = matrix + diag(shift) once, and then solves A X = B as often as asked.
///
/// The matrix is a combinatorial Laplacian, perhaps with more on its diagonal: symmetric, with no
/// positive entry off the diagonal and no negative row sum. Where a component's rows of A all sum
/// to 0, X is the pseudo-inverse's: B's mean there is ignored, and X's mean there is 0.
/// Copies share the factor, and calls are safe side by side.
class GRAPHAD_EXPORT LaplacianSolver {
 public:
  explicit LaplacianSolver(const CsrMatrix& matrix, const LaplacianSolverOptions& options = {},
                           const Context& context = {});

  /// B has a row for each node, and a column for each right-hand side.
  [[nodiscard]] NodeValues solve(MatrixView<const double> right, const Context& context = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

struct HarmonicFunctionOptions {
  /// c > 0: how firmly a node holds on to its own label. Infinity clamps it.
  double label_weight = std::numeric_limits<double>::infinity();
  double gamma = 0;  ///< >= 0: pulls weakly connected nodes towards "no opinion".
  SolverKind solver = SolverKind::automatic;
};

/// Spreads labels over a graph: the F that solves (L + gamma I + C) F = C Y, with a column for each
/// class (Zhu et al. 2003; Valko 2011). A label is a class from 0, or -1 for unknown. Y is one-hot,
/// and C is diagonal, c where the label is known. A component with no label gets F = 0.
[[nodiscard]] GRAPHAD_EXPORT NodeValues
harmonic_function(const CsrMatrix& adjacency, std::span<const std::int32_t> labels,
                  const HarmonicFunctionOptions& options = {}, const Context& context = {});

}  // namespace graphad
