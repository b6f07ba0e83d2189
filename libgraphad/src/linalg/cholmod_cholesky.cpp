#include <fmt/core.h>
#include <omp.h>
#include <suitesparse/cholmod.h>

#include <array>

#include "linalg/dense.hpp"
#include "linalg/sparse_cholesky.hpp"

namespace graphad {
namespace {

struct CholmodState {
  cholmod_common common{};
  cholmod_sparse* matrix = nullptr;
  cholmod_factor* factor = nullptr;

  CholmodState() {
    cholmod_l_start(&common);
    common.print = 0;
    common.supernodal = CHOLMOD_SUPERNODAL;
    common.nmethods = 1;  // METIS, the other choice, draws on rand() and so is not repeatable.
    common.method[0].ordering = CHOLMOD_AMD;
  }
  CholmodState(const CholmodState&) = delete;
  CholmodState& operator=(const CholmodState&) = delete;
  ~CholmodState() {
    cholmod_l_free_factor(&factor, &common);
    cholmod_l_free_sparse(&matrix, &common);
    cholmod_l_finish(&common);
  }

  /// With valid arguments, CHOLMOD fails only for lack of memory.
  void check() const {
    if (common.status < CHOLMOD_OK) throw std::bad_alloc();
  }
};

class CholmodCholesky final : public SparseCholesky {
 public:
  CholmodCholesky(const Csr& graph, std::span<const double> shift);

  [[nodiscard]] bool is_supernodal() const { return state_.factor->is_super != 0; }
  [[nodiscard]] double operations() const override { return state_.common.fl; }
  [[nodiscard]] double entries() const override { return double(state_.factor->xsize); }
  bool factorise(const Workers& workers) override;
  Matrix solve(ConstMatrix right) override;
  Supernodes supernodes() override;

 private:
  CholmodState state_;
};

CholmodCholesky::CholmodCholesky(const Csr& graph, std::span<const double> shift) {
  const Index n = graph.nodes();
  state_.matrix =
      cholmod_l_allocate_sparse(n, n, n + graph.entries() / 2, /*sorted=*/1,
                                /*packed=*/1, /*stype=*/1, CHOLMOD_REAL, &state_.common);
  state_.check();

  auto* start = static_cast<Index*>(state_.matrix->p);
  auto* row = static_cast<Index*>(state_.matrix->i);
  auto* value = static_cast<double*>(state_.matrix->x);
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
  state_.factor = cholmod_l_analyze(state_.matrix, &state_.common);
  state_.check();
}

bool CholmodCholesky::factorise(const Workers& workers) {
  workers.poll();
  // CHOLMOD would start four threads, whatever the run was allowed. An OpenMP build of OpenBLAS
  // must not ask for threads meanwhile, or it waits for ever for those that it does not get.
  const int levels = omp_get_max_active_levels();
  const int threads = omp_get_max_threads();
  omp_set_max_active_levels(0);
  omp_set_num_threads(1);
  cholmod_l_factorize(state_.matrix, state_.factor, &state_.common);
  omp_set_num_threads(threads);
  omp_set_max_active_levels(levels);
  state_.check();
  return state_.common.status == CHOLMOD_OK;
}

Matrix CholmodCholesky::solve(ConstMatrix right) {
  Matrix columns = transpose(right);
  cholmod_dense given{.nrow = std::size_t(right.rows),
                      .ncol = std::size_t(right.columns),
                      .nzmax = columns.values.size(),
                      .d = std::size_t(right.rows),
                      .x = columns.values.data(),
                      .xtype = CHOLMOD_REAL,
                      .dtype = CHOLMOD_DOUBLE};
  cholmod_dense* solved = cholmod_l_solve(CHOLMOD_A, state_.factor, &given, &state_.common);
  state_.check();
  std::copy_n(static_cast<const double*>(solved->x), columns.values.size(), columns.values.data());
  cholmod_l_free_dense(&solved, &state_.common);
  return transpose(columns);
}

Supernodes CholmodCholesky::supernodes() {
  const cholmod_factor& factor = *state_.factor;
  const auto indices = [](const void* list) { return static_cast<const Index*>(list); };
  return {.node_at = {indices(factor.Perm), factor.n},
          .column_start = {indices(factor.super), factor.nsuper + 1},
          .row_start = indices(factor.pi),
          .value_start = indices(factor.px),
          .rows = indices(factor.s),
          .values = static_cast<double*>(factor.x)};
}

}  // namespace

std::unique_ptr<SparseCholesky> sparse_cholesky(const Csr& graph, std::span<const double> shift) {
  auto factor = std::make_unique<CholmodCholesky>(graph, shift);
  // Without its supernodal part, CHOLMOD silently plans another kind of factor.
  if (!factor->is_supernodal()) return builtin_cholesky(graph, shift);
  return factor;
}

std::string cholmod_release() {
  std::array<int, 3> parts{};
  cholmod_l_version(parts.data());
  return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

}  // namespace graphad
