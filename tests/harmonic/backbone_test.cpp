#include <doctest/doctest.h>

#include "graph/knn.hpp"
#include "tests/support/classes.hpp"
#include "tests/support/graphs.hpp"

namespace graphad::testing {

TEST_CASE("the backbone equals the full solution on copies of its centres") {
  const Matrix places = normal_matrix(9, 2, 5);
  std::vector<std::int32_t> place_of, label;
  Random random(3);
  for (std::int32_t a = 0; a < 9; ++a) place_of.insert(place_of.end(), 1 + a % 4, a);
  const Index n = std::ssize(place_of);
  for (Index i = 0; i < n; ++i) label.push_back(std::int32_t(random.below(3)));
  const Value features = features_of(take_rows(places, place_of));
  const Outcome outcome =
      run("backbone", {{"features", features}, {"labels", labels_of(features.rows, label)}},
          {R"({"k": 3, "standardise": false, "label_weight": 0.7, "gamma": 0.02})"});
  REQUIRE(outcome.number("centres") == 9);

  // Copies are joined as their centres are, and so firmly to each other that they move as one.
  const Csr between = gaussian_graph(nearest_neighbours(places, 3), {.width = 0.5}).graph;
  const auto copies_graph = [&](double among_copies) {
    std::vector<std::int32_t> source, target;
    std::vector<double> weight;
    for (std::int32_t i = 0; i < n; ++i) {
      for (std::int32_t j = 0; j < i; ++j) {
        const Index entry = between.find(place_of[i], place_of[j]);
        source.push_back(i);
        target.push_back(j);
        weight.push_back(entry >= 0 ? between.weight[entry] : 0);
        if (place_of[i] == place_of[j]) weight.back() = among_copies;
      }
    }
    return csr_of({n, false, source, target, weight});
  };
  Csr apart = copies_graph(0);
  Csr joined = copies_graph(1e14);
  const double unit = scale_to_unit_degree(apart);
  for (double& weight : joined.weight) weight *= unit;
  const auto solve_without = [&](const Csr& graph, Index row) {
    std::vector shift(n, 0.02);
    Matrix right(n, 3);
    for (Index i = 0; i < n; ++i) {
      if (i != row) shift[i] += right(i, label[i]) = 0.7;
    }
    return dense_solution(graph, shift, right);
  };

  const Matrix full = solve_without(apart, -1);
  Matrix means(9, 3), held_out(n, 3);
  for (Index i = 0; i < n; ++i) {
    for (Index c = 0; c < 3; ++c) means(place_of[i], c) += full(i, c) / (1 + place_of[i] % 4);
    std::ranges::copy(solve_without(joined, i).row(i), held_out.row(i).begin());
  }
  const Outcome scored = run("backbone", {{"features", features_of(places)}},
                             {R"({"standardise": false})", outcome.model});
  CHECK(largest_gap(scored["evidence"].matrix("values"), means) < 1e-12);
  CHECK(largest_gap(outcome["evidence"].matrix("values"), held_out) < 1e-12);
}

TEST_CASE("the backbone spreads a few labels, and refuses a damaged model") {
  Clouds clouds(900, 4, 3, 6, 2);
  const auto truth = clouds.label;
  std::fill(clouds.label.begin() + 15, clouds.label.end(), -1);
  const Inputs inputs = clouds.inputs();
  const Outcome outcome = run("backbone", inputs);
  CHECK(agreement(outcome["evidence"].matrix("values"), truth) > 0.97);
  CHECK(outcome.number("centres") <= 90);

  Value damaged = outcome.model;
  damaged.add_matrix("centres", outcome.model.matrix("centres").rows, 4)(3, 1) = std::nan("");
  CHECK(
      error_of([&] { run("backbone", {inputs[0]}, {.model = damaged}); }).starts_with("bad_model"));
}

TEST_CASE("awkward tables give the backbone finite evidence") {
  for (const Matrix& rows : {Matrix(6, 3, 0.1), Matrix(4, 0), Matrix(1, 2), Matrix(0, 2),
                             Matrix{{1e300, 0}, {-1e300, 1}, {1e299, 2}, {0, 3}}}) {
    std::vector<std::int32_t> label(rows.rows);
    for (Index i = 0; i < rows.rows; ++i) label[i] = std::int32_t((i + 1) % 3) - 1;
    const Value features = features_of(rows);
    const Outcome outcome =
        run("backbone", {{"features", features}, {"labels", labels_of(features.rows, label)}});
    CHECK(std::ranges::all_of(outcome["evidence"].matrix("values").flat(),
                              [](double f) { return f >= 0 && f <= 1; }));
  }
}

}  // namespace graphad::testing
