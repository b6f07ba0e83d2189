#include "linalg/sparse_cholesky.hpp"

#include <cblas.h>
#include <omp.h>
#include <suitesparse/cholmod.h>

#include "linalg/dense.hpp"
#include "linalg/lapack.hpp"

namespace graphad {
namespace {

/// Neighbouring columns of the factor with one pattern, stored as a dense column-major block.
struct Supernode {
  Index first;                  // Its first column.
  int width;                    // Its number of columns, which are also its first rows.
  std::span<const Index> rows;  // Rising.
  double* values;

  Supernode(const cholmod_factor& factor, Index position) {
    const auto* columns = static_cast<const Index*>(factor.super) + position;
    const auto* pattern = static_cast<const Index*>(factor.pi) + position;
    first = columns[0];
    width = int(columns[1] - first);
    rows = {static_cast<const Index*>(factor.s) + pattern[0], std::size_t(pattern[1] - pattern[0])};
    values = static_cast<double*>(factor.x) + static_cast<const Index*>(factor.px)[position];
  }
  [[nodiscard]] double* column(Index number) const {
    return values + (number - first) * std::ssize(rows);
  }
};

/// The lower triangle of the inverse on `rows`, from the supernodes that are already inverted.
void gather_inverse(const cholmod_factor& factor, std::span<const Index> owner,
                    std::span<const Index> rows, std::vector<double>& block) {
  const Index size = std::ssize(rows);
  block.resize(size * size);
  std::vector<Index> place(size);
  for (Index j = 0; j < size;) {
    const Supernode later(factor, owner[rows[j]]);
    auto found = later.rows.begin();
    for (Index i = j; i < size; ++i) {
      if (*found != rows[i]) found = std::lower_bound(found, later.rows.end(), rows[i]);
      place[i] = found++ - later.rows.begin();
    }
    for (; j < size && rows[j] < later.first + later.width; ++j) {
      const double* column = later.column(rows[j]);
      for (Index i = j; i < size; ++i) block[j * size + i] = column[place[i]];
    }
  }
}

/// With the supernode as [L1; L2], U = L2 L1^-1 and `inverse_below` as G22:
/// G21 = -G22 U and G11 = (L1 L1')^-1 - U' G21.
void invert_supernode(const Supernode& node, std::span<const double> inverse_below) {
  const int height = int(node.rows.size());
  const int width = node.width;
  const int below = height - width;
  double* const lower_part = node.values + width;

  std::vector<double> u(Index(below) * width);
  if (below > 0) {
    for (Index j = 0; j < width; ++j) std::copy_n(lower_part + j * height, below, &u[j * below]);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, below, width, 1,
                node.values, height, u.data(), below);
  }
  int info = 0;
  dpotri_("L", &width, node.values, &height, &info, 1);
  if (below == 0) return;
  cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, below, width, -1, inverse_below.data(), below,
              u.data(), below, 0, lower_part, height);
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, width, below, -1, u.data(), below,
              lower_part, height, 1, node.values, height);
}

void invert_on_pattern(const cholmod_factor& factor, const Workers& workers) {
  std::vector<Index> owner(factor.n);
  std::vector<double> inverse_below;
  for (Index position = Index(factor.nsuper) - 1; position >= 0; --position) {
    workers.poll();
    const Supernode node(factor, position);
    std::fill_n(owner.begin() + node.first, node.width, position);
    gather_inverse(factor, owner, node.rows.subspan(node.width), inverse_below);
    invert_supernode(node, inverse_below);
  }
}

}  // namespace

struct SparseCholesky::State {
  cholmod_common common{};
  cholmod_sparse* matrix = nullptr;
  cholmod_factor* factor = nullptr;

  State() {
    cholmod_l_start(&common);
    common.print = 0;
    common.supernodal = CHOLMOD_SUPERNODAL;
    common.nmethods = 1;  // METIS, the other choice, draws on rand() and so is not repeatable.
    common.method[0].ordering = CHOLMOD_AMD;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    cholmod_l_free_factor(&factor, &common);
    cholmod_l_free_sparse(&matrix, &common);
    cholmod_l_finish(&common);
  }

  /// With valid arguments, CHOLMOD fails only for lack of memory.
  void check() const {
    if (common.status < CHOLMOD_OK) throw std::bad_alloc();
  }
};

SparseCholesky::SparseCholesky(const Csr& graph, std::span<const double> shift)
    : graph_(graph), state_(std::make_unique<State>()) {
  const Index n = graph.nodes();
  state_->matrix =
      cholmod_l_allocate_sparse(n, n, n + graph.entries() / 2, /*sorted=*/1,
                                /*packed=*/1, /*stype=*/1, CHOLMOD_REAL, &state_->common);
  state_->check();

  auto* start = static_cast<Index*>(state_->matrix->p);
  auto* row = static_cast<Index*>(state_->matrix->i);
  auto* value = static_cast<double*>(state_->matrix->x);
  const auto degrees = weighted_degrees(graph);
  Index filled = 0;
  for (Index j = 0; j < n; ++j) {
    for (Index e = graph.start[j]; e < graph.start[j + 1] && graph.neighbour[e] < j; ++e) {
      row[filled] = graph.neighbour[e];
      value[filled++] = -graph.weight[e];
    }
    row[filled] = j;
    value[filled++] = degrees[j] + shift[j];
    start[j + 1] = filled;
  }
  state_->factor = cholmod_l_analyze(state_->matrix, &state_->common);
  state_->check();
}

SparseCholesky::~SparseCholesky() = default;

double SparseCholesky::operations() const { return state_->common.fl; }
double SparseCholesky::entries() const { return double(state_->factor->xsize); }

bool SparseCholesky::factorise() {
  // CHOLMOD would start four threads, whatever the run was allowed.
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  cholmod_l_factorize(state_->matrix, state_->factor, &state_->common);
  omp_set_max_active_levels(levels);
  state_->check();
  return state_->common.status == CHOLMOD_OK;
}

Matrix SparseCholesky::solve(ConstMatrix right) {
  Matrix columns = transpose(right);
  cholmod_dense given{.nrow = std::size_t(right.rows),
                      .ncol = std::size_t(right.columns),
                      .nzmax = columns.values.size(),
                      .d = std::size_t(right.rows),
                      .x = columns.values.data(),
                      .xtype = CHOLMOD_REAL,
                      .dtype = CHOLMOD_DOUBLE};
  cholmod_dense* solved = cholmod_l_solve(CHOLMOD_A, state_->factor, &given, &state_->common);
  state_->check();
  std::copy_n(static_cast<const double*>(solved->x), columns.values.size(), columns.values.data());
  cholmod_l_free_dense(&solved, &state_->common);
  return transpose(columns);
}

std::vector<double> SparseCholesky::returning_weights(const Workers& workers) && {
  const cholmod_factor& factor = *state_->factor;
  invert_on_pattern(factor, workers);

  const Index n = graph_.nodes();
  const auto* node_at = static_cast<const Index*>(factor.Perm);
  std::vector<Index> column_of(n);
  for (Index j = 0; j < n; ++j) column_of[node_at[j]] = j;

  // Each edge is met at its earlier end, so a node's sum is whole once its own column is read.
  std::vector<double> returning(n);
  std::vector<Index> place(n);
  for (Index position = 0; position < Index(factor.nsuper); ++position) {
    const Supernode block(factor, position);
    for (Index i = 0; i < std::ssize(block.rows); ++i) place[node_at[block.rows[i]]] = i;
    for (Index j = block.first; j < block.first + block.width; ++j) {
      const Index node = node_at[j];
      const double* inverse = block.column(j);
      for (Index entry = graph_.start[node]; entry < graph_.start[node + 1]; ++entry) {
        const Index other = graph_.neighbour[entry];
        if (column_of[other] < j) continue;
        const double term = graph_.weight[entry] * inverse[place[other]];
        returning[node] += term;
        returning[other] += term;
      }
      returning[node] /= inverse[place[node]];
    }
  }
  return returning;
}

}  // namespace graphad
