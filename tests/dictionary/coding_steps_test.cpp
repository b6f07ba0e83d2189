#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

testing::Outcome code_with(const Value& dictionary, ConstMatrix table,
                           const std::string& with = "{}") {
  return testing::run("sparse_code",
                      {{"features", testing::features_of(table)}, {"dictionary", dictionary}},
                      {.with = with});
}

Matrix all_pairs(ConstMatrix left, ConstMatrix right) {
  Matrix pairs(left.rows * right.rows, left.columns * right.columns);
  for (Index a = 0; a < pairs.rows; ++a) {
    for (Index e = 0; e < pairs.columns; ++e) {
      pairs(a, e) =
          left(a / right.rows, e / right.columns) * right(a % right.rows, e % right.columns);
    }
  }
  return pairs;
}

TEST_CASE("every coder finds planted codes") {
  Random random(21);
  const auto left = gaussian_atoms(4, 9, random);
  const auto right = gaussian_atoms(5, 11, random);
  const auto truth = gaussian_codes(4, 20, 2, random);
  const auto signals = combine(truth, all_pairs(left, right));
  Value plain("dictionary", nullptr);
  plain.put_matrix("atoms", all_pairs(left, right).view());
  Value separable("dictionary", nullptr);
  separable.put_matrix("left_atoms", left.view());
  separable.put_matrix("right_atoms", right.view());

  for (const auto& dictionary : {plain, separable}) {
    for (const char* with : {"{}", R"({"method": "sbl"})"}) {
      const auto outcome = code_with(dictionary, signals, with);
      CHECK(distance(outcome["codes"].features().values.flat(), truth.values) < 1e-4);
      CHECK(std::ranges::max(scores_in(outcome)) < 1e-4);
    }
  }
  CHECK(code_with(separable, signals)["codes"].features().columns[7] == "atom_1_2");
  CHECK(testing::error_of([&] { code_with(plain, left); }).starts_with("dimension_mismatch"));
  CHECK(testing::error_of([&] {
          code_with(plain, signals, R"({"sparsity": 21})");
        }).starts_with("sparsity_too_large"));
}

TEST_CASE("sparse_code scales rows as learn_dictionary did, and its score is the residual") {
  Random random(22);
  const auto truth = gaussian_atoms(12, 10, random);
  auto signals = noisy_signals(truth, 600, 2, random);
  const auto dictionary =
      run_on("learn_dictionary", signals,
             {.with = R"({"atoms": 12, "sparsity": 2, "scale": "rows"})"})["dictionary"];
  CHECK(recovered(truth, dictionary.matrix("atoms")) >= 0.75);

  const auto outcome = code_with(dictionary, signals);
  const auto fit = combine(outcome["codes"].features().values, dictionary.matrix("atoms"));
  to_unit_rows(signals);
  CHECK(scores_in(outcome)[5] == doctest::Approx(distance(fit.row(5), signals.row(5))));
  CHECK(outcome["scores"].vector<std::int32_t>("column.atoms")[5] == 2);
}

TEST_CASE("with a shape, learn_dictionary learns a pair, and can find its sizes") {
  Random random(23);
  const auto left = gaussian_atoms(8, 10, random);
  const auto signals =
      noisy_signals(all_pairs(left, gaussian_atoms(5, 12, random)), 300, 2, random);
  const auto learn = [&](const std::string& more) {
    return run_on("learn_dictionary", signals,
                  {.with = R"({"sparsity": 2, )" + more + "}"})["dictionary"];
  };
  const auto fixed = learn(R"("shape": [10, 12], "atoms": 8, "right_atoms": 5)");
  CHECK(recovered(left, fixed.matrix("left_atoms", 8, 10)) >= 0.75);
  CHECK(fixed.matrix("right_atoms").rows == 5);
  const auto adapted = learn(R"("shape": [10, 12], "iterations": 60)");
  CHECK(std::abs(adapted.matrix("left_atoms").rows - 8) <= 1);
  CHECK(std::abs(adapted.matrix("right_atoms").rows - 5) <= 1);
  CHECK(testing::error_of([&] { learn(R"("shape": [10, 11])"); }).starts_with("bad_shape"));
  CHECK(testing::error_of([&] { learn(R"("atoms": 301)"); }).starts_with("too_few_rows"));
}

}  // namespace
}  // namespace graphad::planted
