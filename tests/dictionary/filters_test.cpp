#include <doctest/doctest.h>

#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

TEST_CASE("error_filter shrinks the set and keeps the anomalies") {
  for (const auto& [odd_atoms, form] :
       {std::pair{24, ""}, {6, ""}, {24, paper_form}, {6, paper_form}}) {
    const auto trial = ranking_trial(1, "error_filter", odd_atoms, form);
    CHECK(trial.kept() <= 550);
    CHECK(trial.kept(true) >= 95);
    CHECK(trial.auc() >= 0.98);

    // The first round keeps the rows whose score is above the mean.
    const auto score = scores_in(trial.outcome);
    const double mean = std::reduce(score.begin(), score.end()) / 2000;
    const auto first = std::ranges::count_if(score, [&](double error) { return error > mean; });
    CHECK(trial.outcome.notes.at("remaining") ==
          "[" + std::to_string(first) + "," + std::to_string(Index(trial.kept())) + "]");
  }
}

TEST_CASE("error_filter says when it runs out of rows") {
  Random random(13);
  const auto table = gaussian_atoms(30, 8, random);
  CHECK(run_on("error_filter", table, {.with = R"({"atoms": 12, "rounds": 5})"})
            .warned("filter_stopped"));
}

TEST_CASE("usefulness_filter keeps the rows that use rare atoms, and warns when it is idle") {
  for (const char* form : {"", paper_form}) {
    const auto trial = ranking_trial(1, "usefulness_filter", 24, form);
    CHECK(trial.kept() <= 1100);
    CHECK(trial.kept(true) >= 93);
    CHECK(trial.outcome.warnings.empty());
  }

  Random random(14);
  const auto table = gaussian_atoms(200, 8, random);
  CHECK(run_on("usefulness_filter", table, {.with = R"({"anomalies": 1, "form": "paper"})"})
            .warned("filter_kept_nothing"));
  CHECK(run_on("usefulness_filter", table, {.with = R"({"anomalies": 1})"}).notes.at("remaining") ==
        "[2]");
  CHECK(run_on("usefulness_filter", table, {.with = R"({"anomalies": 201})"})
            .warned("filter_kept_everything"));
}

TEST_CASE("usefulness_filter weighs a coefficient by the surprise of its atom") {
  // Without the two longest, 8 rows are counted, and all of them use the first axis.
  Matrix table(10, 2);
  for (Index k = 0; k < 9; ++k) table(k, 0) = 0.5 + 0.25 * double(k);
  table(9, 1) = 7.5;
  const auto outcome =
      run_on("usefulness_filter", table, {.with = R"({"atoms": 2, "scale": "none"})"});
  CHECK(scores_in(outcome)[3] < 1e-6);
  CHECK(scores_in(outcome)[9] == doctest::Approx(7.5 * std::sqrt(std::log(9))));
  CHECK(outcome["scores"].contributions().at(9, 0).cause == 1);
}

TEST_CASE("atom_diagnostics ranks rows from rare atoms first, by both measures") {
  const auto trial = ranking_trial(1, "atom_diagnostics", 6);
  CHECK(trial.auc("column.low_usefulness") >= 0.93);
  CHECK(trial.auc("column.low_power") >= 0.93);
}

TEST_CASE("atom_diagnostics counts users and power, and gives each class's quantiles") {
  const Matrix table{{1.5, 0}, {-2, 0}, {0.5, 0}, {0, 3}, {0, 0}};
  const auto outcome =
      testing::run("atom_diagnostics", labelled(table, std::vector{0, 0, -1, 1, 0}),
                   {.with = R"({"sizes": [1], "scale": "none"})"});
  const auto& atoms = outcome["atoms"];
  const Index common = std::abs(atoms.matrix("atoms.2")(0, 0)) > 0.5 ? 0 : 1;
  CHECK(atoms.vector("usefulness.2")[common] == 3);
  CHECK(atoms.vector("usefulness.2")[1 - common] == 1);
  CHECK(atoms.vector("power.2")[common] == doctest::Approx(6.5));
  CHECK(atoms.vector("power.2")[1 - common] == doctest::Approx(9));
  CHECK(take_column(outcome["scores"].matrix("column.low_usefulness"), 0) ==
        std::vector{0.375, 0.375, 0.375, 0.875, 0.0});
  const auto& note = outcome.notes.at("quantiles");
  CHECK(note.find(R"("usefulness with 2 atoms":{"levels":[0.02,)") != std::string::npos);
  CHECK(note.find(R"("0":[3.0,)") != std::string::npos);
  CHECK(note.find(R"("1":[1.0,)") != std::string::npos);
}

TEST_CASE("select passes on the kept rows with their ids, units and labels") {
  auto inputs = labelled(Matrix{{0.5, 1}, {1.5, 2}, {2.5, 3}}, std::vector{1, 0, -1});
  auto& features = inputs[0].second;
  features.put_matrix("raw", Matrix{{5, 10}, {15, 20}, {25, 30}}.view());
  Value selection("selection", features.rows);
  selection.put_vector("selected", std::vector<std::uint8_t>{1, 0, 1});
  inputs.emplace_back("selection", selection);

  const auto outcome = testing::run("select", inputs);
  const auto& kept = outcome["features"];
  CHECK(kept.rows->in_parent == std::vector{0, 2});
  CHECK(kept.rows->ids[1] == "2");
  CHECK(Matrix(kept.features().values).values == std::vector{0.5, 1.0, 2.5, 3.0});
  CHECK(kept.features().raw(1, 1) == 30);
  CHECK(outcome["labels"].rows == kept.rows);
  CHECK(std::ranges::equal(outcome["labels"].labels().label, std::vector{1, -1}));
  CHECK(outcome["labels"].labels().positive == 1);
}

}  // namespace
}  // namespace graphad::planted
