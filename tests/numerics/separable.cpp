#include <doctest/doctest.h>

#include "linalg/dense.hpp"
#include "support/statistics.hpp"
#include "tests/numerics/separable_trials.hpp"

namespace graphad::planted {
namespace {

double squared_pair_error(const SeparableDictionary& dictionary, Matrix signals,
                          const SparseCodes& codes) {
  for (Index k = 0; k < signals.rows; ++k) subtract_code(dictionary, codes, k, signals.row(k));
  return inner(signals.values, signals.values);
}

TEST_CASE("2D-OMP equals OMP over the Kronecker product, for atoms of any length") {
  PairProblem problem({5, 7, 9, 11, 4}, 150, 20, 1);
  for (double& value : problem.truth.left.row(2)) value *= 3.5;
  for (double& value : problem.truth.right.row(4)) value *= 0.25;
  const auto ours = omp_2d(problem.truth, problem.signals, 6, {.threads = 2});
  const auto plain = Omp(kronecker(problem.truth), 6).encode(problem.signals);
  CHECK(ours.atom == plain.atom);
  CHECK(distance(ours.coefficient, plain.coefficient) < 1e-9);
  CHECK(distance(ours.error, plain.error) < 1e-9);
  CHECK(squared_pair_error(problem.truth, problem.signals, ours) ==
        doctest::Approx(inner(ours.error, ours.error)));
}

TEST_CASE("2D-OMP on awkward signals and atoms") {
  const SeparableDictionary dictionary{{{1, 0}, {1, 0}, {0, 0}, {0, 1}}, {{0, 1}, {1, 0}}};
  const Matrix signals{{0, 0, 0, 0}, {1.5e300, 0, 0, -2.5e300}, {1, 2, 3, 4}, {0, 1e-300, 0, 0}};
  const auto codes = omp_2d(dictionary, signals, 100);
  CHECK(codes.count == std::vector{0, 2, 4, 1});
  CHECK(codes.error == std::vector<double>(4));
  CHECK(codes.atoms_of(1)[0] == 6);
  CHECK(codes.atoms_of(1)[1] == 1);
  CHECK(codes.coefficients_of(1)[0] == doctest::Approx(-2.5e300));
  CHECK(omp_2d(dictionary, signals, 4, {}, 2.5).count[2] == 2);
  CHECK_THROWS_AS((void)omp_2d(dictionary, Matrix(1, 5), 1), Error);
}

TEST_CASE("a pairwise sweep never raises the error, and keeps atoms at unit length") {
  const SeparableOptions shape{6, 5, 8, 7, 9};
  PairProblem problem(shape, 80, 10, 2);
  SeparableDictionary dictionary{random_unit_atoms(8, 6, problem.random),
                                 random_unit_atoms(7, 5, problem.random)};
  auto codes = omp_2d(dictionary, problem.signals, shape.sparsity);
  double before = squared_pair_error(dictionary, problem.signals, codes);
  for (int sweep = 0; sweep < 20; ++sweep) {
    update_pairs(dictionary, problem.signals, codes, problem.random);
    const double after = squared_pair_error(dictionary, problem.signals, codes);
    CHECK(after < before);
    before = after;
  }
  CHECK(inner(dictionary.left.values, dictionary.left.values) == doctest::Approx(8));
  CHECK(inner(dictionary.right.values, dictionary.right.values) == doctest::Approx(7));
}

TEST_CASE("pairwise AK-SVD recovers most atoms") {
  CHECK((pair_recovery(1) + pair_recovery(2) + pair_recovery(3) + pair_recovery(4)) / 4 >= 0.75);
}

TEST_CASE("separable learning takes few, zero and huge signals, on any number of threads") {
  const SeparableOptions shape{2, 3, 5, 5, 40, 10};
  const Matrix huge{{1e300, 2e300, 0, -1e300, 0, 3e300}, {0, 0, 0, 0, 0, 0}};
  for (const auto& signals : {Matrix(0, 6), Matrix(3, 6), huge}) {
    for (const auto learn : {learn_separable, adapt_separable}) {
      const auto learnt = learn(signals, shape, 1, {});
      CHECK(inner(learnt.left.values, learnt.left.values) == doctest::Approx(learnt.left.rows));
      for (const double error : omp_2d(learnt, signals, 40).error) CHECK(error <= 1e295);
    }
  }
  const SeparableOptions usual{6, 5, 8, 7, 3, 4};
  const PairProblem problem(usual, 400, 20, 3);
  CHECK(learn_separable(problem.signals, usual, 1, {.threads = 3}).right.values ==
        learn_separable(problem.signals, usual, 1).right.values);
}

TEST_CASE("the row posterior equals the dense formulas") {
  const PairProblem problem({4, 5, 6, 7, 3}, 1, 20, 4);
  const std::vector<double> rows{0.3, 1.7, 0.02, 0.9, 2.5, 0.6};
  const double noise = 0.07;
  const auto atoms = kronecker(problem.truth);
  auto precision = multiply(atoms, atoms, Transposed::right);
  for (double& value : precision.values) value /= noise;
  Matrix covariance(42, 42);
  for (Index k = 0; k < 42; ++k) {
    precision(k, k) += 1 / rows[k / 7];
    covariance(k, k) = 1;
  }
  solve_cholesky(*cholesky(precision), covariance.view());
  const auto mean = multiply(multiply(problem.signals, atoms, Transposed::right), covariance);

  const auto ours =
      row_posterior(problem.truth, {problem.signals.values.data(), 4, 5}, rows, noise);
  for (Index k = 0; k < 42; ++k) {
    CHECK(std::abs(ours.mean.values[k] - mean.values[k] / noise) < 1e-9);
    CHECK(std::abs(ours.variance.values[k] - covariance(k, k)) < 1e-9);
  }
}

TEST_CASE("SBL-2D finds the code without being told the sparsity") {
  for (const auto& [decibels, bound] : {std::pair{40.0, 0.005}, std::pair{20.0, 0.06}}) {
    std::vector<double> errors;
    for (std::uint64_t seed = 0; seed < 11; ++seed) {
      const auto problem = five_pairs(10, decibels, seed);
      errors.push_back(problem.code_error(sbl_2d(problem.truth, problem.signals.row(0))));
    }
    CHECK(median(errors) <= bound);
  }
}

TEST_CASE("SBL-2D on zero, huge and dense signals") {
  auto problem = five_pairs(6, 40, 5);
  CHECK(sbl_2d(problem.truth, std::vector<double>(36)).coefficients == std::vector<double>(144));
  const auto usual = sbl_2d(problem.truth, problem.signals.row(0));
  for (double& value : problem.signals.values) value *= 1e300;
  auto huge = sbl_2d(problem.truth, problem.signals.row(0));
  for (double& value : huge.coefficients) value /= 1e300;
  CHECK(distance(huge.coefficients, usual.coefficients) < 1e-6);

  const PairProblem dense({6, 6, 6, 6, 36}, 1, 40, 6);
  CHECK(screen_pairs(dense.truth, dense.signals.row(0), 7).size() == 7);
}

TEST_CASE("ERNML by hand") {
  // Each of 10 signals keeps its 3 and loses its 0.5: T = 40, P = 14, RSS = 2.5, FIT = 90.
  const SeparableDictionary axes{{{1, 0}, {0, 1}}, {{1, 0}, {0, 1}}};
  Matrix signals(10, 4);
  for (Index k = 0; k < 10; ++k) std::ranges::copy(std::vector{0.0, 3.0, 0.5}, &signals(k, 0));
  CHECK(ernml_2d(axes, signals, 1) ==
        doctest::Approx(26 * std::log(2.5 / (40 * 26)) + 14 * std::log(90.0 / (40 * 14)) +
                        std::log(14 * 26) + 20 * std::log(4)));
  CHECK(std::isinf(ernml_2d(axes, signals, 4)));
}

TEST_CASE("size adaptation ends near the true sizes") {
  std::vector<double> misses;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const auto problem = unknown_sizes(seed);
    const auto counts = counts_among_extras(problem);
    CHECK(counts.left == 10);
    CHECK(counts.right == 14);

    const auto learnt = adapted(problem, seed);
    CHECK(problem.error(learnt, 3) <= 1.15 * problem.error(problem.truth, 3));
    misses.push_back(double(std::abs(learnt.left.rows - 10)));
    misses.push_back(double(std::abs(learnt.right.rows - 14)));
  }
  CHECK(median(misses) <= 2);
}

}  // namespace
}  // namespace graphad::planted
