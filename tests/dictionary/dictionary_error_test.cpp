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
  for (const char* with : {"{}", R"({"trim_by": "norm"})"}) {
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
  table(17, 4) += 12.5;
  Matrix raw = table;
  for (double& value : raw.values) value = 100 + 3 * value;
  auto features = testing::features_of(table);
  features.put_matrix("raw", raw.view());

  const auto outcome = testing::run("dictionary_error", {{"features", features}},
                                    {.with = R"({"atoms": 1, "sparsity": 1})"});
  CHECK(descending_order(outcome["scores"].vector("score"))[0] == 17);
  const auto reason = outcome["scores"].contributions().at(17, 0);
  CHECK(reason.cause == 4);
  CHECK(reason.share > 0.5);
  CHECK(reason.value == raw(17, 4));
  CHECK(reason.typical == median(take_column(raw, 4)));
}

TEST_CASE("dictionary_error on a single column is the size of the z-score") {
  const auto score = error_score_list(Matrix{{1, 7}, {1, 7}, {1, 7}, {5, 7}});
  CHECK(score[0] == doctest::Approx(1 / std::sqrt(3)));
  CHECK(score[3] == doctest::Approx(std::sqrt(3)));
}

}  // namespace
}  // namespace graphad::planted
