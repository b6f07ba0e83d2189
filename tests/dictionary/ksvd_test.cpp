#include "plugins/dictionary/ksvd.hpp"

#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

using dictionary::AtomUpdate;

TEST_CASE("an update keeps the residuals true and the atoms at unit length, and lowers the error") {
  for (const auto update : {AtomUpdate::approximate, AtomUpdate::exact}) {
    Random random(6);
    const auto signals = noisy_signals(gaussian_atoms(14, 9, random), 200, 3, random);
    auto atoms = gaussian_atoms(12, 9, random);
    auto codes = Omp(atoms, 3).encode(signals);
    auto residuals = dictionary::residuals_of(signals, atoms, codes);
    for (int sweep = 0; sweep < 5; ++sweep) {
      const double before = inner(residuals.values, residuals.values);
      dictionary::update_atoms(atoms, codes, residuals, update, random, {});
      CHECK(inner(residuals.values, residuals.values) < before);
    }
    CHECK(distance(residuals.values, dictionary::residuals_of(signals, atoms, codes).values) <
          1e-10);
    for (Index j = 0; j < 12; ++j) CHECK(inner(atoms.row(j), atoms.row(j)) == doctest::Approx(1));
  }
}

TEST_CASE("K-SVD turns a single atom into the leading singular vector at once") {
  // Y'Y = [[5, 4], [4, 5]], whose leading eigenvector is (1, 1).
  const Matrix signals{{2, 1}, {1, 2}};
  Random random(7);
  const auto atoms = dictionary::refine_atoms(
      signals, Matrix{{1, 0}}, {.sparsity = 1, .iterations = 1, .update = AtomUpdate::exact},
      random, {});
  CHECK(distance(atoms.values, std::vector(2, std::sqrt(0.5))) < 1e-6);
}

TEST_CASE("learning recovers a planted dictionary") {
  CHECK(learning_trial(8, AtomUpdate::approximate) >= 0.88);
  CHECK(learning_trial(8, AtomUpdate::exact) >= 0.88);
  CHECK(learning_trial(8, AtomUpdate::approximate, 1000) >= 0.88);
}

TEST_CASE("a rising sparsity finds more atoms in a few iterations") {
  Random random(27);
  const auto truth = gaussian_atoms(96, 32, random);
  const auto signals = noisy_signals(truth, 2000, 5, random);
  const auto found = [&](Index warm_up) {
    const dictionary::LearningOptions options{
        .sparsity = 5, .iterations = 12, .replace_atoms = true, .warm_up = warm_up};
    return recovered(truth, dictionary::learn_atoms(signals, 96, options, random, {}));
  };
  CHECK(found(6) > found(0) + 0.1);
}

TEST_CASE("too few distinct signals still give unit atoms") {
  Random random(9);
  const Matrix signals{{0, 0, 0}, {1.5, 2, 0}, {1.5, 2, 0}};
  const auto atoms = dictionary::learn_atoms(
      signals, 5, {.sparsity = 2, .iterations = 6, .replace_atoms = true}, random, {});
  for (Index j = 0; j < 5; ++j) CHECK(inner(atoms.row(j), atoms.row(j)) == doctest::Approx(1));
  CHECK(Omp(atoms, 1).encode(signals).error[1] < 1e-6);
}

}  // namespace
}  // namespace graphad::planted
