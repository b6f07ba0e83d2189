#include <doctest/doctest.h>

#include "plugins/dictionary/online.hpp"
#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

TEST_CASE("lc_ksvd separates classes with their own atoms") {
  CHECK(lc_ksvd_trial(1, classifier_settings()) >= 0.97);
  CHECK(lc_ksvd_trial(1, classifier_settings(paper_form)) >= 0.97);
}

TEST_CASE("lc_ksvd separates classes with equal means, which the paper's form cannot") {
  CHECK(lc_ksvd_trial(1, "{}", true) >= 0.88);
  CHECK(lc_ksvd_trial(1, R"({"form": "paper"})", true) < 0.65);
}

TEST_CASE("lc_ksvd tells classes apart by a row's size, and names the column") {
  Random random(27);
  Matrix table(300, 5);
  for (double& value : table.values) value = random.normal();
  std::vector<std::int32_t> labels(300);
  for (Index k = 0; k < 300; k += 10) {
    labels[k] = 1;
    table(k, 3) = 40 + 5 * random.uniform();
  }
  const auto outcome = testing::run("lc_ksvd", labelled(table, labels));
  CHECK(balanced_accuracy(take_column(outcome["evidence"].matrix("values"), 1), labels) ==
        doctest::Approx(1));
  for (Index k = 0; k < 300; k += 10)
    CHECK(outcome["evidence"].contributions().at(k, 0).cause == 3);
}

TEST_CASE("lc_ksvd gives three classes supports that sum to 1, and many the paper's form") {
  Random random(28);
  Matrix table(132, 3);
  std::vector<std::int32_t> labels(table.rows);
  for (std::int32_t k = 0; k < table.rows; ++k) {
    labels[k] = k % 3;
    for (Index j = 0; j < 3; ++j) table(k, j) = random.normal() + (j == k % 3 ? 9.5 : 0);
  }
  const auto outcome = testing::run("lc_ksvd", labelled(table, labels));
  const auto support = outcome["evidence"].matrix("values");
  for (Index k = 0; k < table.rows; ++k) {
    CHECK(support(k, labels[k]) > 0.5);
    CHECK(support(k, 0) + support(k, 1) + support(k, 2) == doctest::Approx(1));
  }
  for (std::int32_t k = 0; k < table.rows; ++k) labels[k] = k % 33;
  CHECK(testing::run("lc_ksvd", labelled(table, labels), {.with = R"({"iterations": 1})"})
            .warned("many_classes"));
}

TEST_CASE("lc_ksvd holds out a row's own label") {
  // Labels that have nothing to do with the rows can only be predicted by remembering them.
  Random random(15);
  const auto table = gaussian_atoms(120, 400, random);
  std::vector<std::int32_t> labels(120);
  std::fill_n(labels.begin(), 60, 1);
  const auto accuracy = [&](const testing::Outcome& outcome) {
    return balanced_accuracy(take_column(outcome["evidence"].matrix("values"), 1), labels);
  };
  const char* with = R"({"alpha": 0.1, "beta": 0.001})";
  const auto learnt = testing::run("lc_ksvd", labelled(table, labels), {.with = with});
  CHECK(accuracy(learnt) < 0.63);
  CHECK(accuracy(run_on("lc_ksvd", table, {.with = with, .model = learnt.model})) > 0.9);
}

TEST_CASE("lc_ksvd refuses one class, and gives a class with no rows no support") {
  Random random(16);
  const auto table = gaussian_atoms(8, 4, random);
  const auto with_labels = [&](const std::vector<std::int32_t>& labels) {
    return testing::run("lc_ksvd", labelled(table, labels));
  };
  CHECK(testing::error_of([&] {
          with_labels({1, 1, 1, -1, -1, -1, -1, -1});
        }).starts_with("one_class"));
  const auto outcome = with_labels({0, 0, 0, 2, 2, 2, -1, -1});
  CHECK(outcome.warned("small_class"));
  CHECK(take_column(outcome["evidence"].matrix("values"), 1) == std::vector<double>(8));
}

TEST_CASE("column weights reproduce a class's lead") {
  Random random(17);
  const dictionary::LabelledDictionary model{gaussian_atoms(9, 7, random),
                                             gaussian_atoms(9, 7, random)};
  const auto signal = gaussian_atoms(1, 7, random).values;
  const auto code = omp_once(model.atoms, signal, 4);
  std::vector<double> scores(3);
  model.class_scores(code, 0, scores);
  CHECK(inner(model.column_weights(code.atoms_of(0), 2), signal) ==
        doctest::Approx(scores[2] - (scores[0] + scores[1] + scores[2]) / 3));
}

TEST_CASE("the tempered update has a zero gradient") {
  Random random(18);
  const auto before = gaussian_atoms(6, 3, random);
  const auto code = omp_once(gaussian_atoms(6, 5, random), gaussian_atoms(1, 5, random).values, 3);
  const std::vector target{0.0, 1.0, 0.25};
  auto after = before;
  dictionary::temper_heads(after, target, code, 1.75);
  const auto x = dense_code(code, 0, 6);
  const auto fit = combine({x.data(), 1, 6}, after).values;
  for (Index j = 0; j < 6; ++j) {
    for (Index c = 0; c < 3; ++c) {
      CHECK(std::abs(x[j] * (fit[c] - target[c]) + 1.75 * (after(j, c) - before(j, c))) < 1e-14);
    }
  }
}

TEST_CASE("with no forgetting, the recursion equals batch least squares") {
  Random random(19);
  const auto signals = gaussian_atoms(40, 7, random);
  const Omp omp(gaussian_atoms(5, 7, random), 3);
  // Zero atoms with G = I / 4 are the ridge fit of no signals.
  Matrix atoms(5, 7);
  dictionary::RecursiveLeastSquares history{dictionary::inverse_code_gram({}, 5, 0.25)};
  for (Index k = 0; k < 40; ++k)
    history.update(atoms, signals.row(k), omp.encode(row_range(signals, k, 1)), 1);

  const auto codes = omp.encode(signals);
  const auto residuals = dictionary::residuals_of(signals, atoms, codes);
  for (Index j = 0; j < 5; ++j) {
    for (Index i = 0; i < 7; ++i) {
      double gradient = 0.25 * atoms(j, i);
      for (Index k = 0; k < 40; ++k) gradient -= dense_code(codes, k, 5)[j] * residuals(k, i);
      CHECK(std::abs(gradient) < 1e-10);
    }
  }
}

TEST_CASE("atoms that go unused forget towards the identity") {
  Matrix atoms{{1, 0}, {0, 1}};
  const std::vector signal{2.0, 0.0};
  dictionary::RecursiveLeastSquares history{Matrix{{0.01, 0}, {0, 0.01}}};
  for (int k = 0; k < 20000; ++k) history.update(atoms, signal, omp_once(atoms, signal, 1), 0.99);
  CHECK(1 / history.inverse(0, 0) == doctest::Approx(1 + 4 / 0.01).epsilon(1e-3));
  CHECK(1 / history.inverse(1, 1) == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("toddler follows a drift that defeats its frozen start") {
  double online = 0;
  double frozen = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    online += drift_trial(seed, "online") / 4;
    frozen += drift_trial(seed, "frozen") / 4;
  }
  CHECK(online >= 0.85);
  CHECK(online >= frozen + 0.15);
}

TEST_CASE("so does the paper's form") {
  double online = 0;
  double frozen = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    online += drift_trial(seed, "online", paper_form) / 4;
    frozen += drift_trial(seed, "frozen", paper_form) / 4;
  }
  CHECK(online >= 0.78);
  CHECK(online >= frozen + 0.15);
}

TEST_CASE("toddler learns no guess until the rows drift, and then says so") {
  Random random(29);
  const auto set = two_classes(1600, 1600, 0, random);
  testing::Setup setup;
  setup.model = testing::run("toddler", labelled(row_range(set.signals, 0, 400),
                                                 std::span(set.labels).first(400)))
                    .model;
  Matrix rows(row_range(set.signals, 400, 1200));
  const auto streamed = [&] {
    return testing::Stream("toddler", setup).push({{"features", testing::features_of(rows)}});
  };
  const auto steady = streamed();
  CHECK(steady.warnings.empty());
  CHECK(steady.number("drift") == doctest::Approx(0.5).epsilon(0.1));
  CHECK(distance(scores_in(steady), scores_in(run_on("toddler", rows, setup))) < 1e-9);

  for (Index k = 0; k < rows.rows; ++k) rows(k, 2) += 1.5;
  const auto shifted = streamed();
  CHECK(shifted.warned("drift"));
  CHECK(shifted.number("drift_after_recentring") < shifted.number("drift") - 0.1);
}

void check_toddler_stream(const char* form) {
  Random random(20);
  auto set = two_classes(400, 100, 1, random);
  for (Index k = 100; k < 400; k += 2) set.labels[k] = -1;
  const auto batch = [&](Index first, Index count) {
    return labelled(row_range(set.signals, first, count),
                    std::span(set.labels).subspan(first, count));
  };
  testing::Setup setup{.model = testing::run("toddler", batch(0, 100), {.with = form}).model};
  const auto streamed = [&](const testing::Inputs& inputs) {
    return scores_in(testing::Stream("toddler", setup).push(inputs));
  };
  const auto unbroken = streamed(batch(100, 300));

  SUBCASE("does not depend on batches, or on being saved and opened") {
    std::vector<double> pieces;
    for (Index first = 100, count = 1; first < 400;
         first += count, count = std::min(3 * count, 400 - first)) {
      testing::Stream stream("toddler", setup);
      std::ranges::copy(scores_in(stream.push(batch(first, count))), std::back_inserter(pieces));
      setup.model = stream.save();
    }
    CHECK(pieces == unbroken);
  }
  SUBCASE("learns from labels, which it matches by name") {
    auto renamed = batch(100, 300);
    std::vector<std::int32_t> swapped;
    for (const auto label : std::span(set.labels).last(300))
      swapped.push_back(label < 0 ? label : 1 - label);
    renamed[1].second.put_vector("label", swapped);
    const auto misled = streamed(renamed);
    CHECK(misled[1] == unbroken[1]);
    CHECK(misled.back() != unbroken.back());
    renamed[1].second.put_texts("classes", Texts{"1", "0"});
    CHECK(streamed(renamed) == unbroken);
    renamed[1].second.put_texts("classes", Texts{"1", "new"});
    CHECK(testing::Stream("toddler", setup).push(renamed).warned("unknown_class"));
  }
  SUBCASE("stays as fitted when frozen, or when supervised with no labels") {
    const auto fitted = scores_in(testing::run("toddler", batch(100, 300), setup));
    CHECK(distance(unbroken, fitted) > 0.01);
    setup.with = R"({"mode": "frozen"})";
    CHECK(distance(streamed(batch(100, 300)), fitted) < 1e-9);
    setup.with = R"({"mode": "supervised"})";
    CHECK(distance(streamed({batch(100, 300)[0]}), fitted) < 1e-9);
  }
  SUBCASE("needs a model") {
    CHECK(testing::error_of([] {
            const testing::Stream stream("toddler");
          }).starts_with("needs_model"));
  }
}

TEST_CASE("a toddler stream") { check_toddler_stream("{}"); }
TEST_CASE("a toddler stream in the paper's form") { check_toddler_stream(R"({"form": "paper"})"); }

}  // namespace
}  // namespace graphad::planted
