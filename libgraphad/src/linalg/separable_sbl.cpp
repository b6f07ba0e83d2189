#include "linalg/separable_sbl.hpp"

#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr Index screening_iterations = 100;
constexpr Index screening_warm_up = 20;  // Until then the noise's variance is not to be trusted.

/// D diag(b) D' = U diag(s) U', and with it E = diag(b) D' U.
struct AtomSpectrum {
  AtomSpectrum(ConstMatrix atoms, std::span<const double> variance) {
    Matrix weighted(atoms);
    for (Index i = 0; i < atoms.rows; ++i) {
      for (double& value : weighted.row(i)) value *= variance[i];
    }
    auto pairs = symmetric_eigenpairs(multiply(atoms, weighted, Transposed::left));
    values = std::move(pairs.values);
    vectors = std::move(pairs.vectors);
    for (double& value : values) value = std::max(value, 0.0);
    gain = multiply(weighted, vectors, Transposed::right);
    squared_gain = gain;
    for (double& value : squared_gain.values) value *= value;
  }
  explicit AtomSpectrum(ConstMatrix atoms)
      : AtomSpectrum(atoms, std::vector<double>(atoms.rows, 1.0)) {}

  std::vector<double> values;
  Matrix vectors;  // U'.
  Matrix gain;
  Matrix squared_gain;
};

/// left * middle * right'
Matrix sandwich(ConstMatrix left, ConstMatrix middle, ConstMatrix right) {
  return multiply(multiply(left, middle), right, Transposed::right);
}

struct ScreeningFit {
  PairPosterior posterior;
  double squared_error = 0;
};

/// In the basis U1 x U2 the covariance of the signal is diagonal, with the entries v + s1 s2.
ScreeningFit fit_rows(const AtomSpectrum& own, const AtomSpectrum& other, ConstMatrix signal,
                      std::span<const double> row_variance, double noise) {
  Matrix whitened = sandwich(own.vectors, signal, other.vectors);
  Matrix precision(signal.rows, signal.columns);
  double squared_error = 0;
  for (Index p = 0; p < signal.rows; ++p) {
    for (Index q = 0; q < signal.columns; ++q) {
      precision(p, q) = 1 / (noise + own.values[p] * other.values[q]);
      whitened(p, q) *= precision(p, q);
      squared_error += (noise * whitened(p, q)) * (noise * whitened(p, q));
    }
  }
  Matrix variance = sandwich(own.squared_gain, precision, other.squared_gain);
  for (Index i = 0; i < variance.rows; ++i) {
    for (double& value : variance.row(i)) value = std::max(row_variance[i] - value, 0.0);
  }
  return {{sandwich(own.gain, whitened, other.gain), std::move(variance)}, squared_error};
}

/// The EM over one dictionary's atoms. The column process is the row process of the transpose.
struct AtomProcess {
  AtomProcess(const Matrix& all, Matrix its_signal, double start)
      : signal(std::move(its_signal)),
        atoms(all),
        kept(all.rows),
        variance(all.rows, start),
        plain(all) {
    std::iota(kept.begin(), kept.end(), 0);
  }

  [[nodiscard]] ScreeningFit fit(const AtomProcess& other) const {
    return fit_rows(AtomSpectrum(atoms, variance), other.plain, signal, variance, noise);
  }

  /// Returns whether the variances have settled.
  bool step(const AtomProcess& other, bool warm) {
    const auto [posterior, squared_error] = fit(other);
    const auto columns = double(posterior.mean.columns);
    double determined = 0;
    double change = 0;
    for (Index i = 0; i < atoms.rows; ++i) {
      const auto mean = posterior.mean.row(i);
      const auto spread = posterior.variance.row(i);
      const double doubt = std::accumulate(spread.begin(), spread.end(), 0.0);
      determined += columns - doubt / variance[i];
      const double energy = lanes::dot(mean.data(), mean.data(), Index(mean.size()));
      const double updated = std::max((doubt + energy) / columns, 1e-100);
      change = std::max(change, std::abs(updated - variance[i]));
      variance[i] = updated;
    }
    noise = std::max(1e-8, (squared_error + noise * determined) / double(signal.values.size()));
    const double largest = *std::ranges::max_element(variance);
    const bool pruned = prune(std::max(1e-4 * largest, warm ? noise : 0), largest);
    return !pruned && change < 1e-4 * largest;
  }

  bool prune(double bar, double largest) {
    std::vector<std::int32_t> staying;
    for (Index i = 0; i < atoms.rows; ++i) {
      if (variance[i] <= bar && variance[i] < largest) continue;
      kept[staying.size()] = kept[i];
      variance[staying.size()] = variance[i];
      staying.push_back(std::int32_t(i));
    }
    if (staying.size() == kept.size()) return false;
    kept.resize(staying.size());
    variance.resize(staying.size());
    atoms = take_rows(atoms, staying);
    plain = AtomSpectrum(atoms);
    return true;
  }

  Matrix signal;
  Matrix atoms;
  std::vector<std::int32_t> kept;
  std::vector<double> variance;
  AtomSpectrum plain;  // With equal variances, as the other process sees these atoms.
  double noise = 0.1;
};

}  // namespace

PairPosterior row_posterior(const SeparableDictionary& dictionary, ConstMatrix signal,
                            std::span<const double> row_variance, double noise_variance) {
  return fit_rows(AtomSpectrum(dictionary.left, row_variance), AtomSpectrum(dictionary.right),
                  signal, row_variance, noise_variance)
      .posterior;
}

std::vector<std::int32_t> screen_pairs(const SeparableDictionary& dictionary,
                                       std::span<const double> signal, Index most,
                                       const Workers& workers) {
  const auto& [left, right] = dictionary;
  const auto size = Index(signal.size());
  require_signal_shape(dictionary, {signal.data(), 1, size});
  Matrix scaled(ConstMatrix{signal.data(), left.columns, right.columns});
  if (lanes::normalise(scaled.values.data(), size) == 0 || left.rows * right.rows == 0) return {};
  for (double& value : scaled.values) value *= std::sqrt(double(size));

  const double start = double(size) / double(left.rows * right.rows);
  AtomProcess rows(left, scaled, start);
  AtomProcess columns(right, transpose(scaled), start);
  for (Index iteration = 0; iteration < screening_iterations; ++iteration) {
    workers.poll();
    const bool warm = iteration >= screening_warm_up;
    const bool rows_settled = rows.step(columns, warm);
    if (columns.step(rows, warm) && rows_settled && warm) break;
  }

  auto strength = rows.fit(columns).posterior.mean;
  for (double& value : strength.values) value = std::abs(value);
  auto pairs = descending_order(strength.values);
  pairs.resize(std::min(Index(pairs.size()), most));
  for (auto& pair : pairs) {
    pair = std::int32_t(rows.kept[pair / strength.columns] * right.rows +
                        columns.kept[pair % strength.columns]);
  }
  std::ranges::sort(pairs);
  return pairs;
}

SblCode sbl_2d(const SeparableDictionary& dictionary, std::span<const double> signal,
               const Workers& workers, Index most) {
  const auto& [left, right] = dictionary;
  const auto pairs = screen_pairs(dictionary, signal, most, workers);
  Matrix atoms(Index(pairs.size()), Index(signal.size()));
  for (Index k = 0; k < atoms.rows; ++k) {
    for (Index p = 0; p < left.columns; ++p) {
      lanes::add_scaled(&atoms(k, p * right.columns), left(pairs[k] / right.rows, p),
                        right.row(pairs[k] % right.rows).data(), right.columns);
    }
  }
  const Index all = left.rows * right.rows;
  auto code = pairs.empty() ? SblCode{} : sbl(atoms, signal, {.candidates = all}, workers);
  for (auto* values : {&code.coefficients, &code.variances}) {
    std::vector<double> spread(all);
    for (Index k = 0; k < atoms.rows; ++k) spread[pairs[k]] = (*values)[k];
    *values = std::move(spread);
  }
  return code;
}

}  // namespace graphad
