#include <doctest/doctest.h>

#include <numeric>

#include "linalg/solver.hpp"
#include "plugins/harmonic/k_centres.hpp"
#include "tests/support/classes.hpp"
#include "tests/support/graphs.hpp"

namespace graphad::testing {
namespace {

/// Some rows as a reader of a stream gives them: with only their own classes, as they occur.
Inputs batch_of(const Clouds& clouds, Index first, Index count) {
  const Value features =
      features_of({clouds.points.row(first).data(), count, clouds.points.columns});
  Value labels("labels", features.rows);
  Texts classes;
  for (Index i = first; std::int32_t& label : labels.add_vector<std::int32_t>("label", count)) {
    const std::string name = std::to_string(clouds.label[i]);
    if (clouds.label[i++] >= 0 && classes.view().find(name) < 0) classes.push_back(name);
    label = std::int32_t(classes.view().find(name));
  }
  labels.put_texts("classes", classes);
  labels.put_scalar("positive", std::int32_t(classes.view().find("1")));
  return {{"features", features}, {"labels", labels}};
}

/// Every number of the output, row by row, with -1 for a blank.
void append_scores(const Outcome& outcome, std::vector<double>& all) {
  const Value& scores = outcome["scores"];
  for (Index i = 0; i < scores.row_count(); ++i) {
    for (const char* name : {"score", "column.confidence", "column.suspicion"}) {
      all.push_back(std::isnan(scores.vector(name)[i]) ? -1 : scores.vector(name)[i]);
    }
  }
}

double share_predicted(const Outcome& outcome, std::span<const std::int32_t> truth, Index from) {
  const TextView predicted = outcome["scores"].texts("column.predicted");
  double right = 0;
  for (Index i = from; i < predicted.size(); ++i) {
    right += predicted[i] == std::to_string(truth[i]) ? 1 : 0;
  }
  return right / double(predicted.size() - from);
}

}  // namespace

TEST_CASE("k-centres keeps its invariants after every row") {
  constexpr Index n = 260;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    const double growth = seed % 2 == 0 ? 2 : 1.1;
    Matrix rows = normal_matrix(n, Index(seed), seed);
    for (Index i = 0; i < n; ++i) {
      for (double& x : rows.row(i)) x = std::round(x * (1 + double(i) / 20));  // Ties, and spread.
    }
    // Each row is a class of its own, so the labels show which centre counts it.
    harmonic::KCentres summary({Matrix(0, rows.columns), {}, Matrix(0, n)}, 0, {12, 3, growth});
    Index broken = 0;
    for (std::int32_t i = 0; i < n; ++i) {
      summary.add(rows.row(i), i, summary.nearest(rows.row(i)));
      summary.merge();
      const auto& [points, size, labels] = summary.centres();
      const double bound2 = summary.radius2() * std::pow(growth / (growth - 1), 2);
      broken += points.rows > 12 || std::accumulate(size.begin(), size.end(), 0.0) != i + 1;
      for (Index a = 0; a < points.rows; ++a) {
        broken += summary.centres().labelled(a) != size[a];
        for (Index b = 0; b < a; ++b) {
          broken += distance2(points.row(a), points.row(b)) <= summary.radius2();
        }
        for (Index j = 0; j <= i; ++j) {
          broken += labels(a, j) > 0 && distance2(points.row(a), rows.row(j)) > bound2;
        }
      }
      broken += summary.neighbours().index != nearest_neighbours(points, 3).index;
    }
    CHECK(broken == 0);
    CHECK(summary.radius2() > 0);
  }
}

TEST_CASE("the small solver agrees with a Cholesky factor") {
  harmonic::QuantisedSystem system{random_graph(70, 150, 5, 2), std::vector(70, 0.003), {70, 3}};
  for (Index i = 0; i < 70; i += 8) system.shift[i] += system.right(i, i % 3) = 0.7;
  const Solution expected = solve(system.graph, system.shift, system.right, SolverChoice::cholesky);
  CHECK(largest_gap(harmonic::solve_small(system), expected.values) < 1e-12);
}

TEST_CASE("a stream's scores depend neither on its batches nor on being saved and restored") {
  Clouds clouds(500, 4, 3, 3, 7);
  for (Index i = 0; i < 500; i += 4) clouds.label[i] = -1;
  for (const char* with :
       {R"({"centres": 25, "warm_up": 90})", R"({"centres": 25, "warm_up": 90, "half_life": 20})",
        R"({"centres": 25, "label_weight": "clamped"})"}) {
    std::vector<double> whole, broken;
    append_scores(Stream("online_harmonic", {with}).push(batch_of(clouds, 0, 500)), whole);

    Value saved = Stream("online_harmonic", {with}).save();
    for (Index first = 0, count = 1; first < 500; first += count++) {
      Stream stream("online_harmonic", {with, saved});
      append_scores(stream.push(batch_of(clouds, first, std::min(count, 500 - first))), broken);
      saved = stream.save();
    }
    CHECK(whole == broken);
    CHECK(saved.matrix("centres").rows <= 25);
  }
}

TEST_CASE("a few labels classify the rest of a stream, whatever the columns' units") {
  Clouds clouds(1200, 4, 3, 6, 2);
  const auto truth = clouds.label;
  std::fill(clouds.label.begin() + 9, clouds.label.end(), -1);
  for (Index i = 0; i < 1200; ++i) clouds.points(i, 3) *= 1e6;
  const Setup small{R"({"centres": 60, "warm_up": 200})"};
  const Outcome streamed = Stream("online_harmonic", small).push(clouds.inputs());
  CHECK(share_predicted(streamed, truth, 9) > 0.95);
  CHECK(std::isnan(streamed["scores"].vector("score")[9]));

  const Outcome fitted = run("online_harmonic", clouds.inputs(), small);
  const Outcome scored = run("online_harmonic", {clouds.inputs()[0]}, {small.with, fitted.model});
  CHECK(share_predicted(scored, truth, 0) > 0.95);
}

TEST_CASE("forgetting follows labels that change their meaning") {
  Clouds clouds(1400, 3, 3, 6, 4);
  for (Index i = 900; i < 1400; ++i) clouds.label[i] = (clouds.label[i] + 1) % 3;
  const auto accuracy = [&](const char* with) {
    return share_predicted(run("online_harmonic", clouds.inputs(), {with}), clouds.label, 1200);
  };
  CHECK(accuracy(R"({"centres": 40, "half_life": 100})") > 0.97);
  CHECK(accuracy(R"({"centres": 40})") < 0.3);
}

TEST_CASE("awkward streams give finite scores or a message") {
  for (const Matrix& rows :
       {Matrix(30, 3, 0.1), Matrix(4, 0), Matrix(1, 2), Matrix(0, 2),
        Matrix{{1e300, 0}, {-1e300, 1}, {1e-300, 2}, {0, 3}, {1e308, 1e308}}}) {
    std::vector<std::int32_t> label(rows.rows);
    for (Index i = 0; i < rows.rows; ++i) label[i] = std::int32_t(i % 2);
    const Value features = features_of(rows);
    Stream stream("online_harmonic", {R"({"centres": 2, "clip": "none", "half_life": 1})"});
    const Outcome outcome =
        stream.push({{"features", features}, {"labels", labels_of(features.rows, label)}});
    CHECK(std::ranges::all_of(outcome["scores"].vector("score"),
                              [](double score) { return score >= 0 && score <= 1; }));
    CHECK(error_of([&] {
            stream.push({{"features", features_of(Matrix(1, 7))}});
          }).starts_with("dimension_mismatch"));
  }
  CHECK(Stream("online_harmonic", {R"({"warm_up": 5})"})
            .push({{"features", features_of(Matrix(9, 2))}})
            .warned("constant_columns"));
}

TEST_CASE("a damaged checkpoint is refused") {
  Stream stream("online_harmonic");
  stream.push(Clouds(40, 3, 2, 3, 1).inputs());
  const Value saved = stream.save();
  for (const auto& name : saved.names()) {
    const graphad_array array = *saved.find(name);
    if (array.type == GRAPHAD_TEXT) continue;
    CAPTURE(name);
    Value damaged = saved;
    if (array.type == GRAPHAD_F64) {
      damaged.add_matrix(name, array.rows, array.columns).flat().back() = std::nan("");
    } else {
      damaged.add_vector<std::int32_t>(name, array.rows).back() = 2;
    }
    CHECK(
        error_of([&] { Stream("online_harmonic", {.model = damaged}); }).starts_with("bad_model"));
  }
}

}  // namespace graphad::testing
