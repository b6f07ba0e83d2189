#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

std::vector<double> error_score_list(ConstMatrix table, const testing::Setup& setup = {}) {
  return scores_in(run_on("dictionary_error", table, setup));
}

TEST_CASE("dictionary_error ranks rows from other atoms first") {
  Random random(10);
  const auto set = contaminated(24, random);
  for (const char* with :
       {"{}", R"({"trim_by": "norm"})", R"({"form": "paper", "scale": "columns"})"}) {
    CHECK(roc_auc(error_score_list(set.signals, {.with = with}), set.anomalous) > 0.95);
  }
}

TEST_CASE("dictionary_error names the column that breaks the pattern, in the user's units") {
  Random random(11);
  Matrix table(400, 6);
  for (Index k = 0; k < table.rows; ++k) {
    const double size = random.normal();
    for (Index j = 0; j < 6; ++j) table(k, j) = double(j + 1) * (size + 0.01 * random.normal());
  }
  // The charge for the code lifts the extreme rows that keep the pattern, so it takes a larger
  // break.
  std::string form = "tables";
  SUBCASE("for tables") { table(17, 4) += 25; }
  SUBCASE("in the paper's form") {
    form = "paper";
    table(17, 4) += 12.5;
  }
  Matrix raw = table;
  for (double& value : raw.values) value = 100 + 3 * value;
  auto features = testing::features_of(table);
  features.put_matrix("raw", raw.view());

  const auto outcome = testing::run(
      "dictionary_error", {{"features", features}},
      {.with = R"({"atoms": 1, "sparsity": 1, "scale": "columns", "form": ")" + form + "\"}"});
  CHECK(descending_order(outcome["scores"].vector("score"))[0] == 17);
  const auto reason = outcome["scores"].contributions().at(17, 0);
  CHECK(reason.cause == 4);
  CHECK(reason.share > 0.5);
  CHECK(reason.value == raw(17, 4));
  CHECK(reason.typical == median(take_column(raw, 4)));
}

TEST_CASE("dictionary_error on a single column is the size of the scaled value") {
  const Matrix table{{1, 7}, {1, 7}, {1, 7}, {5, 7}};
  // The median is 1, and so is the mean distance from it.
  CHECK(error_score_list(table)[0] == 0);
  CHECK(error_score_list(table)[3] == doctest::Approx(std::asinh(4)));
  const auto score = error_score_list(table, {.with = R"({"scale": "columns"})"});
  CHECK(score[0] == doctest::Approx(1 / std::sqrt(3)));
  CHECK(score[3] == doctest::Approx(std::sqrt(3)));
}

TEST_CASE(
    "dictionary_error charges for the code, so an extreme row that the atoms rebuild counts") {
  Matrix table(50, 2);
  for (Index k = 0; k < 50; ++k) table(k, 0) = 1.5 + double(k % 4);
  table(7, 0) = 250;
  table(9, 1) = 7.5;
  const auto score = error_score_list(table, {.with = R"({"atoms": 1, "scale": "none"})"});
  CHECK(score[7] == doctest::Approx(std::sqrt(0.1) * 250));
  CHECK(score[9] == doctest::Approx(std::sqrt(7.5 * 7.5 + 0.1 * 2.5 * 2.5)));
  CHECK(error_score_list(table, {.with = R"({"atoms": 1, "scale": "none", "form": "paper"})"})[7] <
        1);
}

TEST_CASE("anomalies that are extreme and alike get no atom") {
  Random random(30);
  Matrix table(1000, 8);
  std::vector<std::uint8_t> anomalous(1000);
  for (double& value : table.values) value = random.normal();
  for (Index k = 0; k < 1000; k += 16) {
    anomalous[k] = 1;
    for (const Index j : {1, 4, 5}) table(k, j) += 30;
  }
  CHECK(average_precision(error_score_list(table), anomalous) > 0.99);
}

}  // namespace
}  // namespace graphad::planted
