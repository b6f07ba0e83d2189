#include <doctest/doctest.h>

#include "tests/support/matrices.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {
namespace {

constexpr std::array harmonic_steps{"harmonic", "regularized_harmonic", "soft_harmonic"};

Inputs labelled_graph(const std::vector<Edge>& edges, const std::vector<std::int32_t>& labels) {
  const auto rows = numbered_rows(std::ssize(labels));
  return {{"graph", graph_of(rows, edges)}, {"labels", labels_of(rows, labels)}};
}

Inputs labelled_path(const std::vector<std::int32_t>& labels) {
  std::vector<Edge> edges;
  for (std::int32_t i = 1; i < std::ssize(labels); ++i) edges.push_back({i - 1, i});
  return labelled_graph(edges, labels);
}

Matrix evidence_in(const Outcome& outcome) { return Matrix(outcome["evidence"].matrix("values")); }

/// Two classes of 500 nodes with degree 8, a tenth of whose labels are flipped.
Inputs two_blocks(double share_across) {
  Random random(5);
  std::vector<Edge> edges;
  for (int e = 0; e < 4000; ++e) {
    const auto from = std::int32_t(random.below(1000));
    const int block = (from + (random.uniform() < share_across ? 1 : 0)) % 2;
    edges.push_back({from, std::int32_t(2 * random.below(500) + block)});
  }
  std::vector<std::int32_t> labels(1000);
  for (int i = 0; i < 1000; ++i) labels[i] = (i + (i % 20 < 2 ? 1 : 0)) % 2;
  return labelled_graph(edges, labels);
}

}  // namespace

TEST_CASE("the steps give the known values on a path") {
  const Inputs ends = labelled_path({0, -1, -1, -1, 1});
  CHECK(evidence_in(run("harmonic", ends))(1, 0) == doctest::Approx(0.75));
  CHECK(evidence_in(run("regularized_harmonic", ends, {R"({"gamma": 1, "rescale": false})"}))(
            1, 0) == doctest::Approx(8.0 / 21));
  // The mean degree is 1.6.
  CHECK(evidence_in(run("regularized_harmonic", ends, {R"({"gamma": 0.625})"}))(1, 0) ==
        doctest::Approx(8.0 / 21));

  const Inputs odd_one = labelled_path({0, 0, 1, 0, 0});
  const std::string with = R"({"label_weight": 1, "gamma": 0.1, "rescale": false)";
  CHECK(evidence_in(run("soft_harmonic", odd_one, {with + "}"}))(2, 0) ==
        doctest::Approx(0.841134));
  CHECK(evidence_in(run("soft_harmonic", odd_one, {with + R"(, "in_sample": true})"}))(2, 0) ==
        doctest::Approx(0.572238));
}

TEST_CASE("components with no label are counted as undecided, and a tie stays a tie") {
  for (const char* step : harmonic_steps) {
    const Outcome outcome =
        run(step, labelled_graph({{0, 1}, {1, 2}, {3, 4}, {2, 5, 0}}, {1, -1, 0, -1, -1, -1}));
    const Matrix evidence = evidence_in(outcome);
    CHECK(evidence(1, 0) == doctest::Approx(evidence(1, 1)));
    CHECK(evidence(1, 0) > 0.49);
    CHECK(largest_gap({evidence.row(3).data(), 3, 2}, Matrix(3, 2)) == 0);
    CHECK(outcome.number("undecided") == 3);
    CHECK(outcome.warned("undecided"));
  }
}

TEST_CASE("awkward graphs give finite evidence") {
  for (const Inputs& inputs :
       {labelled_graph({}, {}), labelled_graph({}, {1}), labelled_graph({{0, 0}}, {0, 1, -1}),
        labelled_path({-1, -1}), labelled_path({1, 1, -1}),
        labelled_graph({{0, 1, 1e300}, {1, 2, 1e300}, {2, 3, 1e-300}, {3, 4, 1}},
                       {0, -1, 1, -1, 0})}) {
    for (const char* step : harmonic_steps) {
      for (const char* with :
           {"{}", R"({"solver": "iterative"})",
            R"({"weights": "log", "normalise": true, "centred": true, "balanced": true})"}) {
        const Matrix evidence = evidence_in(run(step, inputs, {with}));
        CHECK(
            std::ranges::all_of(evidence.values, [](double f) { return f >= 0 && f < 1 + 1e-9; }));
      }
    }
  }
}

TEST_CASE("the many neighbours of a hub get the mean of their labels") {
  constexpr std::int32_t leaves = 250'000;
  std::vector<Edge> edges;
  std::vector<std::int32_t> labels{-1};
  for (std::int32_t leaf = 1; leaf <= leaves; ++leaf) {
    edges.push_back({0, leaf});
    labels.push_back(leaf > 400 ? -1 : leaf % 4 / 3);
  }
  const Matrix evidence =
      evidence_in(run("harmonic", labelled_graph(edges, labels), {R"({"folds": 2})"}));
  CHECK(evidence(leaves, 1) == doctest::Approx(0.25));
  CHECK(evidence(3, 1) == doctest::Approx(0.25));
}

TEST_CASE("a trusted label is held fixed") {
  Inputs inputs = labelled_path({0, -1, -1, -1, 1});
  const Matrix clamped = evidence_in(run("regularized_harmonic", inputs));
  CHECK(largest_gap(evidence_in(run("soft_harmonic", inputs)), clamped) > 0.05);
  inputs[1].second.put_vector("trusted", std::vector<std::uint8_t>{1, 0, 0, 0, 1});
  CHECK(largest_gap(evidence_in(run("soft_harmonic", inputs)), clamped) < 1e-12);
}

TEST_CASE("balancing, centring and normalising on a star") {
  const Inputs star =
      labelled_graph({{0, 1, 0.5}, {0, 2, 0.5}, {0, 3, 0.5}, {0, 4, 2}}, {-1, 0, 0, 0, 1, -1});
  CHECK(evidence_in(run("harmonic", star))(0, 1) == doctest::Approx(2 / 3.5));
  CHECK(evidence_in(run("harmonic", star, {R"({"balanced": true})"}))(0, 1) ==
        doctest::Approx(0.8));
  CHECK(evidence_in(run("harmonic", star, {R"({"normalise": true})"}))(0, 1) ==
        doctest::Approx(0.4));

  const Setup centred{R"({"gamma": 1.5, "rescale": false, "centred": true})"};
  const Matrix evidence = evidence_in(run("regularized_harmonic", star, centred));
  CHECK(evidence(0, 1) == doctest::Approx(0.25 + (2 * 0.75 - 1.5 * 0.25) / 5));
  CHECK(evidence(5, 1) == 0.25);

  const Matrix only_bad = evidence_in(run("regularized_harmonic", labelled_path({1, -1}), centred));
  CHECK(largest_gap(only_bad, Matrix{{1, 0}, {0.6, 0.4}}) < 1e-12);
}

TEST_CASE("held-out accuracy shows whether neighbours share labels") {
  for (const char* with : {"{}", R"({"solver": "iterative"})"}) {
    const Outcome alike = run("soft_harmonic", two_blocks(0.1), {with});
    CHECK(alike.number("leave_one_out_accuracy") > 0.86);
    CHECK_FALSE(alike.warned("neighbours_do_not_predict"));
    CHECK(run("soft_harmonic", two_blocks(0.5), {with}).warned("neighbours_do_not_predict"));
    CHECK(run("soft_harmonic", two_blocks(0.9), {with}).number("leave_one_out_accuracy") < 0.2);
  }
}

TEST_CASE("evidence names the known cases nearby, never the row itself") {
  const Outcome outcome = run("soft_harmonic", labelled_path({1, -1, -1, -1, 0}));
  const auto why = contributions_of(outcome["evidence"], 5);
  CHECK(why.phrases[why.at(0, 0).cause] == "no path to a known case");
  CHECK(why.phrases[why.at(1, 0).cause] == "linked to known case {other}");
  CHECK(why.phrases[why.at(2, 0).cause] == "two links from known case {other}");
  CHECK(why.at(2, 0).other == 0);
  CHECK(why.at(2, 1).other == 1);
  CHECK(why.phrases[why.at(3, 0).cause] == "{value} links from known case {other}");
  CHECK(why.at(3, 0).share == 0);
}

TEST_CASE("a reason gives the shortest path to another known case, and of two the stronger") {
  for (const char* step : {"regularized_harmonic", "connectivity"}) {
    CAPTURE(step);
    // 0 and 5 are known. Both 1 and 6 lead from 0 to 2.
    const auto inputs = labelled_graph(
        {{0, 1, 0.5}, {1, 2, 0.5}, {0, 6, 2.5}, {6, 2, 2.5}, {2, 3}, {3, 4}, {4, 5}, {7, 8}},
        {1, -1, -1, -1, -1, 1, -1, 0, 0});
    const Outcome outcome = run(step, inputs);
    const auto why = outcome["evidence"].contributions();
    CHECK(why.at(5, 0).other == 0);
    CHECK(why.at(5, 0).value == 5);
    CHECK(why.at(5, 1).other == 4);
    CHECK(why.at(5, 2).other == 3);
    CHECK(why.at(5, 2).value == 2);
    CHECK(why.at(3, 0).other == 5);
    CHECK(why.at(6, 0).other == 0);
    CHECK(why.at(6, 0).share > 0);
    CHECK(why.phrases[why.at(7, 0).cause] == "no path to a known case");
    if (std::string_view(step) != "connectivity") CHECK(why.at(2, 1).other == 6);
  }
}

TEST_CASE("rows that no label reaches are no warning where a learner follows") {
  const auto inputs = labelled_graph({{0, 1}, {1, 2}, {3, 4}}, {1, -1, 0, -1, -1});
  CHECK(run("soft_harmonic", inputs).warned("undecided"));
  const Outcome taught = run("soft_harmonic", inputs, {R"({"for_learner": true})"});
  CHECK_FALSE(taught.warned("undecided"));
  CHECK(taught.number("undecided") == 2);
}

TEST_CASE("on a new graph a model solves again from the ids that it knows") {
  const Outcome learnt = run("soft_harmonic", labelled_path({0, -1, 1, -1, -1, 1, 0}));
  const Inputs later = labelled_graph({{0, 3, 0.4}, {3, 2, 1.5}, {1, 2, 0.7}}, {0, -1, 1, -1});
  const Outcome scored = run("soft_harmonic", {later[0]}, {.model = learnt.model});
  CHECK(evidence_in(scored).values == evidence_in(run("soft_harmonic", later)).values);
  CHECK(scored.number("known_ids") == 2);

  Value damaged = learnt.model;
  damaged.put_vector("known.label", std::vector<std::int32_t>{0, 7, 1, 0});
  CHECK(error_of([&] {
          run("soft_harmonic", {later[0]}, {.model = damaged});
        }).starts_with("bad_model"));
}

TEST_CASE("new rows are scored from the reference rows, whatever their batch") {
  Matrix rows = normal_matrix(200, 2, 3);
  std::vector<std::int32_t> labels(200, -1);
  for (Index i = 0; i < 200; ++i) {
    rows(i, 0) += i % 2 == 0 ? -4 : 4;
    if (i < 60) labels[i] = std::int32_t(i % 2);
  }
  const Value features = features_of(rows);
  const std::string unclipped = R"({"clip": "none"})";
  const Outcome graph = run("knn_graph", {{"features", features}}, {unclipped});

  for (const char* with : {"{}", R"({"weights": "log"})"}) {
    const Outcome learnt =
        run("soft_harmonic",
            {{"graph", graph["graph"]}, {"labels", labels_of(features.rows, labels)}}, {with});
    const auto score = [&](const Matrix& batch) {
      const Outcome linked =
          run("knn_graph", {{"features", features_of(batch)}}, {unclipped, graph.model});
      return evidence_in(run("soft_harmonic", {{"graph", linked["graph"]}}, {with, learnt.model}));
    };
    const Matrix together = score({{-4, 0.5}, {4.2, 0}, {9000, 9000}});
    CHECK(together(0, 0) > 0.9);
    CHECK(together(1, 1) > 0.9);
    CHECK(together(2, 0) + together(2, 1) < 1e-6);
    CHECK(largest_gap(score({{4.2, 0}}), {together.row(1).data(), 1, 2}) == 0);
  }
}

TEST_CASE("a row very far from the rest gets next to no confidence") {
  const Value features = features_of(Matrix{{0, 0}, {0, 1}, {3, 0}, {3, 1}, {9000, 9000}});
  const Inputs inputs{
      {"graph", run("knn_graph", {{"features", features}}, {R"({"k": 2})"})["graph"]},
      {"labels", labels_of(features.rows, {1, 1, 0, 0, -1})}};
  for (const char* step : {"regularized_harmonic", "soft_harmonic"}) {
    const Matrix evidence = evidence_in(run(step, inputs));
    CHECK(evidence(4, 0) + evidence(4, 1) < 1e-6);
  }
  const Matrix plain = evidence_in(run("harmonic", inputs));
  CHECK(plain(4, 0) + plain(4, 1) == doctest::Approx(1));
}

}  // namespace graphad::testing
