#include "linalg/omp.hpp"

#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

/// OMP on the residual itself, with each least-squares fit found by coordinate descent.
std::vector<double> textbook_omp(ConstMatrix atoms, std::span<const double> signal,
                                 Index sparsity) {
  std::vector<double> code(atoms.rows);
  std::vector<double> residual(signal.begin(), signal.end());
  std::vector<Index> chosen;
  while (std::ssize(chosen) < sparsity) {
    std::vector<double> match(atoms.rows);
    for (Index j = 0; j < atoms.rows; ++j) match[j] = std::abs(inner(atoms.row(j), residual));
    chosen.push_back(std::ranges::max_element(match) - match.begin());
    for (int sweep = 0; sweep < 300; ++sweep) {
      for (const Index j : chosen) {
        const double step = inner(atoms.row(j), residual);
        code[j] += step;
        for (Index i = 0; i < atoms.columns; ++i) residual[i] -= step * atoms(j, i);
      }
    }
  }
  return code;
}

TEST_CASE("both forms of OMP equal the textbook's") {
  Random random(1);
  const auto atoms = gaussian_atoms(37, 19, random);
  const auto signals = noisy_signals(atoms, 53, 6, random);
  const auto codes = Omp(atoms, 5).encode(signals);
  for (Index k = 0; k < signals.rows; ++k) {
    const auto expected = textbook_omp(atoms, signals.row(k), 5);
    CHECK(distance(dense_code(codes, k, 37), expected) < 1e-9);
    CHECK(distance(dense_code(omp_once(atoms, signals.row(k), 5), 0, 37), expected) < 1e-9);
    const auto fit = combine({expected.data(), 1, 37}, atoms);
    CHECK(codes.error[k] == doctest::Approx(distance(signals.row(k), fit.values)).epsilon(1e-9));
  }
}

TEST_CASE("OMP recovers nearly all noiseless codes") { CHECK(omp_trial(2) >= 0.98); }

TEST_CASE("OMP stops at dependent atoms, and gives a zero signal no code") {
  const auto codes =
      Omp(Matrix{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 3).encode(Matrix{{3, 4, 12}, {0, 0, 0}});
  CHECK(codes.count == std::vector<std::int32_t>{2, 0});
  CHECK(dense_code(codes, 0, 3) == std::vector<double>{3, 0, 4});
  CHECK(codes.error == std::vector<double>{12, 0});
}

TEST_CASE("OMP compares atoms at unit length and answers on their own scale") {
  const auto codes = Omp(Matrix{{50, 0}, {0, 0.1}, {0, 0}}, 1).encode(Matrix{{1, 2}});
  CHECK(codes.atom[0] == 1);
  CHECK(codes.coefficient[0] == doctest::Approx(20));
  CHECK(codes.error[0] == doctest::Approx(1));
}

TEST_CASE("OMP stops within the tolerance, at any magnitude") {
  const Matrix atoms{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const double unit : {1.0, 1e300, 1e-300}) {
    const auto codes = Omp(atoms, 9, 0.5 * unit).encode(Matrix{{0.25 * unit, -3 * unit, unit}});
    CHECK(codes.count[0] == 2);
    CHECK(codes.coefficient[0] / unit == doctest::Approx(-3));
    CHECK(codes.error[0] / unit == doctest::Approx(0.25));
  }
}

TEST_CASE("a code depends neither on its batch nor on the threads") {
  Random random(3);
  const auto atoms = gaussian_atoms(21, 13, random);
  const auto signals = noisy_signals(atoms, 1001, 4, random);
  const Omp omp(atoms, 3);
  const auto together = omp.encode(signals, {.threads = 3});
  for (Index k = 0; k < signals.rows; k += 5) {
    const auto alone = omp.encode({signals.row(k).data(), 1, 13});
    CHECK(dense_code(alone, 0, 21) == dense_code(together, k, 21));
  }
}

}  // namespace
}  // namespace graphad::planted
