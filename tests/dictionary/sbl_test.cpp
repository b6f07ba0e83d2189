#include "linalg/sbl.hpp"

#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

/// log det C + y' C^-1 y, by Gaussian elimination.
double sbl_objective(ConstMatrix atoms, std::vector<double> y, const SblCode& code) {
  const Index m = atoms.columns;
  Matrix c(m, m);
  for (Index a = 0; a < m; ++a) {
    c(a, a) = code.noise * code.noise;
    for (Index b = 0; b < m; ++b) {
      for (Index j = 0; j < atoms.rows; ++j)
        c(a, b) += code.variances[j] * atoms(j, a) * atoms(j, b);
    }
  }
  double objective = 0;
  for (Index a = 0; a < m; ++a) {
    objective += std::log(c(a, a)) + y[a] * y[a] / c(a, a);
    for (Index b = a + 1; b < m; ++b) {
      const double factor = c(b, a) / c(a, a);
      y[b] -= factor * y[a];
      for (Index i = a; i < m; ++i) c(b, i) -= factor * c(a, i);
    }
  }
  return objective;
}

TEST_CASE("without pruning, each EM step raises the likelihood") {
  Random random(4);
  for (const Index count : {7, 25}) {
    const auto atoms = gaussian_atoms(count, 12, random);
    const auto y = noisy_signals(atoms, 1, 3, random).values;
    double before = 1e300;
    for (Index steps = 1; steps < 30; ++steps) {
      const double now =
          sbl_objective(atoms, y, sbl(atoms, y, {.iterations = steps, .prune = false}));
      CHECK(now < before + 1e-9);
      before = now;
    }
  }
}

TEST_CASE("SBL finds the code and the noise without being told the sparsity") {
  const auto trial = sbl_trial(5);
  CHECK(trial.relative_error < 0.01);
  CHECK(std::abs(trial.noise_ratio - 1) < 0.3);
}

TEST_CASE("SBL takes zero and huge signals, and repeated atoms") {
  const Matrix atoms{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  CHECK(sbl(atoms, std::vector<double>(3)).coefficients == std::vector<double>(3));
  const auto x = sbl(atoms, std::vector{2.5e300, 0.0, 0.0}).coefficients;
  CHECK((x[0] + x[1]) / 1e300 == doctest::Approx(2.5).epsilon(1e-4));
  CHECK(x[2] == 0);
}

}  // namespace
}  // namespace graphad::planted
