#pragma once

#include <cmath>

#include "linalg/approximate_cholesky.hpp"
#include "linalg/solver.hpp"

namespace graphad {

/// Preconditioned conjugate gradients on `Width` columns in step, each with a shift of its own.
///
/// A small residual is not a small error, so neither stopping rule trusts it. The inverse of
/// A = L + diag(shift) is non-negative and maps the shifts to ones, so max |r_i| / shift_i bounds
/// the error: that is the rule with the diagonal. With a factor M close to A, M^-1 r estimates it.
///
/// With few labels the slowest error is nearly constant over the nodes, and the diagonal would
/// stall on it. So that one mode g is solved for directly: M^-1 = D^-1 + g g' / (g' A g).
template <int Width>
class ConjugateGradients {
 public:
  using Row = Pack<Width>;

  /// With no factor, the diagonal preconditions. Columns that are never set are solved by zeros.
  ConjugateGradients(const Csr& graph, std::span<const double> degrees,
                     const ApproximateCholesky* factor, const Workers& workers)
      : graph_(graph), degrees_(degrees), factor_(factor), workers_(workers) {
    Row ones;
    ones.fill(1);
    shift_.assign(graph.nodes(), ones);
    for (auto* vector : {&x_, &residual_, &direction_, &work_}) vector->resize(graph.nodes());
    if (factor != nullptr) scratch_.resize(graph.nodes());
  }

  void set_column(int c, std::span<const double> shift, std::span<const double> right) {
    for (Index i = 0; i < graph_.nodes(); ++i) {
      shift_[i][c] = shift[i];
      residual_[i][c] = right[i];
    }
  }
  [[nodiscard]] std::vector<double> column(int c) const {
    std::vector<double> values(graph_.nodes());
    for (Index i = 0; i < graph_.nodes(); ++i) values[i] = x_[i][c];
    return values;
  }

  /// Gives up once the rate of progress says that more than `patience` iterations remain.
  SolveReport run(Index patience) {
    SolveReport report{factor_ != nullptr ? "cg_approximate_cholesky" : "cg_diagonal"};
    const Row mode_inverse = factor_ == nullptr ? inverse_on_constant_mode() : Row{};
    start();
    Row step{};
    Row energy{};
    std::vector<double> history;
    for (;; ++report.iterations) {
      Figures now = advance(step);
      report.error = 0;
      Row errors;
      Row memory{};
      Row lift;
      for (int c = 0; c < Width; ++c) {
        lift[c] = mode_inverse[c] * now.along[c];
        now.energy[c] += lift[c] * now.along[c];
        errors[c] = error_of(now, c);
        report.error = std::max(report.error, errors[c]);
        if (energy[c] > 0) memory[c] = now.energy[c] / energy[c];
      }
      history.push_back(std::min(report.error, history.empty() ? HUGE_VAL : history.back()));
      if (report.converged() || is_hopeless(history, patience)) return report;

      energy = now.energy;
      over_rows([&](Block rows) { return turn(rows, memory, lift); });
      const Row curvature = over_rows([&](Block rows) { return multiply(rows); }).energy;
      for (int c = 0; c < Width; ++c) {
        // A column that is far past the tolerance rests, or its products would underflow.
        step[c] = errors[c] > 1e-12 && curvature[c] > 0 ? energy[c] / curvature[c] : 0;
      }
    }
  }

 private:
  struct Figures {
    Row energy{};  // An inner product.
    Row along{};   // The residual's product with the constant mode.
    Row error{};   // The largest sign of error.
    Row size{};    // The largest value of the solution.
  };

  template <class Pass>
  Figures over_rows(const Pass& pass) const {
    constexpr Index rows_at_once = 4096;
    std::vector<Figures> parts(block_count(graph_.nodes(), rows_at_once));
    workers_.for_blocks(graph_.nodes(), rows_at_once,
                        [&](Block rows) { parts[rows.index] = pass(rows); });
    Figures all;
    for (const Figures& part : parts) {
      for (int c = 0; c < Width; ++c) {
        all.energy[c] += part.energy[c];
        all.along[c] += part.along[c];
        all.error[c] = std::max(all.error[c], part.error[c]);
        all.size[c] = std::max(all.size[c], part.size[c]);
      }
    }
    return all;
  }

  [[nodiscard]] double error_of(const Figures& figures, int c) const {
    if (!std::isfinite(figures.energy[c])) return HUGE_VAL;
    const double margin = factor_ != nullptr ? 20 : 1;  // For the factor's distance from A.
    return figures.error[c] == 0 ? 0 : margin * figures.error[c] / figures.size[c];
  }

  static bool is_hopeless(const std::vector<double>& errors, Index patience) {
    const Index window = patience / 12;
    const Index done = std::ssize(errors) - 1;
    if (done < window + 4) return false;
    const double gain = std::log(errors[done - window] / errors[done]) / double(window);
    return !(std::log(errors[done] / solve_tolerance) < gain * double(patience));
  }

  /// Leaves out the nodes that their shift holds in place, so that an undecided one stays at 0.
  [[nodiscard]] double constant_mode(Index i, int c) const noexcept {
    return shift_[i][c] < degrees_[i] ? 1 : 0;
  }

  /// 1 / (g' A g), or 0 where the mode is not slow.
  [[nodiscard]] Row inverse_on_constant_mode() const {
    // Only the shifts and the edges that leave the mode have energy. It may be overstated a little,
    // which does no harm, so every edge of a node outside is counted.
    Row volume{};
    Row energy{};
    for (Index i = 0; i < graph_.nodes(); ++i) {
      for (int c = 0; c < Width; ++c) {
        volume[c] += constant_mode(i, c) * degrees_[i];
        energy[c] += std::min(shift_[i][c], degrees_[i]);
      }
    }
    Row inverse{};
    for (int c = 0; c < Width; ++c) {
      if (energy[c] > 1e-9 * volume[c] && energy[c] < 0.02 * volume[c]) inverse[c] = 1 / energy[c];
    }
    return inverse;
  }

  /// Starts from right / diagonal. That is exact for a clamped node, whose huge shift would
  /// otherwise swamp every inner product.
  void start() {
    for (Index i = 0; i < graph_.nodes(); ++i) {
      for (int c = 0; c < Width; ++c) {
        x_[i][c] = residual_[i][c] / std::max(degrees_[i] + shift_[i][c], 1e-300);
        residual_[i][c] = 0;
      }
    }
    for (Index i = 0; i < graph_.nodes(); ++i) {
      const Row own = x_[i];
      if (own == Row{}) continue;  // Most are, so this is much less than a whole product.
      for (Index e = graph_.start[i]; e < graph_.start[i + 1]; ++e) {
        for (int c = 0; c < Width; ++c)
          residual_[graph_.neighbour[e]][c] += graph_.weight[e] * own[c];
      }
    }
  }

  /// Moves along the direction, and leaves the preconditioned residual in `work_`.
  Figures advance(const Row& step) {
    if (factor_ == nullptr) return over_rows([&](Block rows) { return move<true>(rows, step); });
    const Row size = over_rows([&](Block rows) { return move<false>(rows, step); }).size;
    factor_->solve<Width>(residual_, work_, scratch_);
    Figures figures = over_rows([&](Block rows) { return measure(rows); });
    figures.size = size;
    return figures;
  }

  template <bool ByDiagonal>
  GRAPHAD_VECTORISED Figures move(Block rows, Row step) noexcept {
    Figures figures;
    for (Index i = rows.begin; i < rows.end; ++i) {
#pragma omp simd
      for (int c = 0; c < Width; ++c) {
        const double x = x_[i][c] += step[c] * direction_[i][c];
        const double r = residual_[i][c] -= step[c] * work_[i][c];
        figures.size[c] = larger(figures.size[c], std::abs(x));
        if constexpr (ByDiagonal) {
          const double diagonal = degrees_[i] + shift_[i][c];
          const double scaled = r / (diagonal * shift_[i][c]);  // One division serves two ends.
          work_[i][c] = scaled * shift_[i][c];
          figures.energy[c] += r * work_[i][c];
          figures.along[c] += r * constant_mode(i, c);
          figures.error[c] = larger(figures.error[c], std::abs(scaled) * diagonal);
        }
      }
    }
    return figures;
  }

  [[nodiscard]] Figures measure(Block rows) const {
    Figures figures;
    for (Index i = rows.begin; i < rows.end; ++i) {
      for (int c = 0; c < Width; ++c) {
        figures.energy[c] += residual_[i][c] * work_[i][c];
        figures.error[c] = larger(figures.error[c], std::abs(work_[i][c]));
      }
    }
    return figures;
  }

  GRAPHAD_VECTORISED Figures turn(Block rows, Row memory, Row lift) noexcept {
    for (Index i = rows.begin; i < rows.end; ++i) {
#pragma omp simd
      for (int c = 0; c < Width; ++c) {
        direction_[i][c] =
            work_[i][c] + lift[c] * constant_mode(i, c) + memory[c] * direction_[i][c];
      }
    }
    return {};
  }

  /// work = A direction, from differences: a diagonal would round small shifts away.
  GRAPHAD_VECTORISED Figures multiply(Block rows) noexcept {
    const Row* const direction = direction_.data();
    const std::int32_t* const neighbour = graph_.neighbour.data();
    const double* const weight = graph_.weight.data();
    const Index last = graph_.entries() - 1;
    Figures figures;
    for (Index i = rows.begin; i < rows.end; ++i) {
      const Row own = direction[i];
      Row sum{};
      for (Index e = graph_.start[i]; e < graph_.start[i + 1]; ++e) {
        if constexpr (Width > 2) __builtin_prefetch(direction + neighbour[std::min(e + 24, last)]);
        const Row& other = direction[neighbour[e]];
#pragma omp simd
        for (int c = 0; c < Width; ++c) sum[c] += weight[e] * (own[c] - other[c]);
      }
#pragma omp simd
      for (int c = 0; c < Width; ++c) {
        work_[i][c] = sum[c] + shift_[i][c] * own[c];
        figures.energy[c] += own[c] * work_[i][c];
      }
    }
    return figures;
  }

  /// By value: std::max returns a reference, which keeps the loops above from being vectorised.
  static double larger(double a, double b) { return a > b ? a : b; }

  const Csr& graph_;
  std::span<const double> degrees_;
  const ApproximateCholesky* factor_;
  const Workers& workers_;
  std::vector<Row> shift_, x_, residual_, direction_, work_, scratch_;
};

}  // namespace graphad
