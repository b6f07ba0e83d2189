#include "linalg/sbl.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"

namespace graphad {
namespace {

/// Until then the noise estimate is too high to prune by, or to stop at.
constexpr Index sbl_warm_up = 20;

struct SblPosterior {
  std::vector<double> mean;
  std::vector<double> variance;
};

/// Through the signal's covariance C = noise I + D' diag(prior) D: for more atoms than dimensions.
std::optional<SblPosterior> posterior_by_signal(ConstMatrix atoms, std::span<const double> prior,
                                                double noise, Matrix signal) {
  const Index m = atoms.columns;
  Matrix weighted(atoms);
  for (Index j = 0; j < atoms.rows; ++j) {
    const double deviation = std::sqrt(prior[j]);
    for (double& value : weighted.row(j)) value *= deviation;
  }
  auto covariance = gram(weighted);
  for (Index i = 0; i < m; ++i) covariance(i, i) += noise;
  const auto factor = cholesky(covariance);
  if (!factor) return {};
  solve_lower(*factor, weighted.view());
  solve_lower(*factor, signal.view());

  SblPosterior posterior;
  for (Index j = 0; j < atoms.rows; ++j) {
    const double* whitened = weighted.row(j).data();
    posterior.mean.push_back(std::sqrt(prior[j]) * lanes::dot(whitened, signal.values.data(), m));
    posterior.variance.push_back(prior[j] * std::max(0.0, 1 - lanes::dot(whitened, whitened, m)));
  }
  return posterior;
}

/// Through the code's precision D D' / noise + diag(1 / prior): for fewer atoms than dimensions.
std::optional<SblPosterior> posterior_by_code(ConstMatrix atoms, std::span<const double> prior,
                                              double noise, ConstMatrix signal) {
  const Index k = atoms.rows;
  auto precision = multiply(atoms, atoms, Transposed::right);
  Matrix inverse_factor(k, k);
  for (Index j = 0; j < k; ++j) {
    precision(j, j) += noise / prior[j];
    inverse_factor(j, j) = 1;
  }
  const auto factor = cholesky(precision);
  if (!factor) return {};
  auto mean = multiply(signal, atoms, Transposed::right);
  solve_cholesky(*factor, mean.view());
  solve_lower(*factor, inverse_factor.view());

  SblPosterior posterior{std::move(mean.values), {}};
  for (Index j = 0; j < k; ++j) {
    const double* row = inverse_factor.row(j).data();
    posterior.variance.push_back(noise * lanes::dot(row, row, k));
  }
  return posterior;
}

/// The state of EM for a signal of unit mean square.
struct SblFit {
  Matrix signal;
  Matrix atoms;  // Those not yet pruned, with their positions and variances:
  std::vector<std::int32_t> active;
  std::vector<double> prior;
  double noise = 0.1;

  void maximise(const SblPosterior& posterior) {
    auto residual = signal.values;
    double determined = 0;
    for (Index j = 0; j < atoms.rows; ++j) {
      lanes::add_scaled(residual.data(), -posterior.mean[j], atoms.row(j).data(), atoms.columns);
      determined += 1 - posterior.variance[j] / prior[j];
      prior[j] = posterior.variance[j] + posterior.mean[j] * posterior.mean[j];
    }
    const double misfit = lanes::dot(residual.data(), residual.data(), atoms.columns);
    noise = std::max(1e-8, (misfit + noise * determined) / double(atoms.columns));
  }

  /// Drops the atoms whose variance is negligible or at most `bar`, but never the strongest.
  bool prune(double bar) {
    const auto strongest = std::ranges::max_element(prior) - prior.begin();
    bar = std::max(bar, 1e-4 * prior[strongest]);
    std::vector<std::int32_t> kept;
    for (std::int32_t j = 0; j < atoms.rows; ++j) {
      if (prior[j] <= bar && j != strongest) continue;
      active[kept.size()] = active[j];
      prior[kept.size()] = prior[j];
      kept.push_back(j);
    }
    if (kept.size() == active.size()) return false;
    active.resize(kept.size());
    prior.resize(kept.size());
    atoms = take_rows(atoms, kept);
    return true;
  }
};

}  // namespace

SblCode sbl(ConstMatrix atoms, std::span<const double> signal, const SblOptions& options,
            const Workers& workers) {
  const Index n = atoms.rows;
  const Index m = atoms.columns;
  SblCode code{std::vector<double>(n), std::vector<double>(n)};
  SblFit fit{Matrix({signal.data(), 1, m}), Matrix(atoms), std::vector<std::int32_t>(n), {}};
  const double rms = lanes::normalise(fit.signal.values.data(), m) / std::sqrt(double(m));
  if (!(rms > 0) || n == 0) return code;
  for (double& value : fit.signal.values) value *= std::sqrt(double(m));
  std::iota(fit.active.begin(), fit.active.end(), 0);
  fit.prior.assign(n, double(m) / double(n));

  // The largest of n matches with pure noise has about this many times the noise's variance.
  const double noise_bar = 2 * std::log(double(std::max(options.candidates, n)));
  auto& mean = code.coefficients;
  code.converged = false;
  while (code.iterations < options.iterations && !code.converged) {
    workers.poll();
    const auto posterior = fit.atoms.rows < m
                               ? posterior_by_code(fit.atoms, fit.prior, fit.noise, fit.signal)
                               : posterior_by_signal(fit.atoms, fit.prior, fit.noise, fit.signal);
    if (!posterior) break;
    fit.maximise(*posterior);
    double change = 0;
    double size = 0;
    for (Index j = 0; j < fit.atoms.rows; ++j) {
      const double now = posterior->mean[j];
      const double step = now - std::exchange(mean[fit.active[j]], now);
      change += step * step;
      size += now * now;
    }
    const bool warm = ++code.iterations > sbl_warm_up;
    const bool pruned = options.prune && fit.prune(warm ? noise_bar * fit.noise : 0);
    code.converged = warm && !pruned && change <= 1e-8 * size;
  }

  const auto last_mean = std::exchange(mean, std::vector<double>(n));
  for (Index j = 0; j < fit.atoms.rows; ++j) {
    code.coefficients[fit.active[j]] = last_mean[fit.active[j]] * rms;
    code.variances[fit.active[j]] = fit.prior[j] * rms * rms;
  }
  code.noise = std::sqrt(fit.noise) * rms;
  return code;
}

}  // namespace graphad
