#include <doctest/doctest.h>

#include "support/statistics.hpp"
#include "tests/support/classes.hpp"

namespace graphad::testing {
namespace {

Outcome connect(const std::vector<Edge>& edges, const std::vector<std::int32_t>& label,
                const std::string& with = "{}") {
  const auto rows = numbered_rows(std::ssize(label));
  return run("connectivity", {{"graph", graph_of(rows, edges)}, {"labels", labels_of(rows, label)}},
             {.with = with});
}

/// prior_c P(x | c) for three classes, by taking x's label away and counting from nothing.
std::array<double, 3> joint_without(const std::vector<Edge>& edges, std::vector<std::int32_t> label,
                                    std::int32_t x) {
  label[x] = -1;
  const auto labelled = double(std::ssize(label) - std::ranges::count(label, -1));
  std::array<double, 3> joint{};
  for (std::int32_t c = 0; c < 3; ++c) {
    const auto inside = [&](std::int32_t node) { return node == x || label[node] == c; };
    double degree = 0;
    double volume = 0;
    for (const auto& [a, b, weight] : edges) {
      if (!inside(a) || !inside(b)) continue;
      volume += 2 * weight;
      degree += a == x || b == x ? weight : 0;
    }
    joint[c] = double(std::ranges::count(label, c)) / labelled * degree / volume;
  }
  return joint;
}

const std::vector<Edge> five_in_a_row{{0, 1}, {1, 2}, {2, 3}, {3, 4}};

}  // namespace

TEST_CASE("connectivity doubts only the two nodes where a path's labels change") {
  const auto outcome = connect(five_in_a_row, {0, 0, 0, 1, 1});
  const auto evidence = outcome["evidence"].matrix("values");
  const std::array expected{0.0, 0.0, 0.495050, 0.495050, 0.0};
  for (Index i = 0; i < 5; ++i) CHECK(std::abs(evidence(i, i < 3 ? 1 : 0) - expected[i]) < 1e-6);
}

TEST_CASE("connectivity equals taking each label away") {
  Random random(3);
  std::vector<Edge> edges;
  std::vector<std::int32_t> label(30);
  for (std::int32_t i = 0; i < 30; ++i) {
    label[i] = i % 4 - 1;
    for (std::int32_t j = 0; j < i; ++j) {
      if (random.uniform() < 0.4) edges.push_back({i, j, random.uniform(0.1, 3)});
    }
  }
  std::vector<double> totals(30);
  std::vector<double> of_labelled;
  for (std::int32_t i = 0; i < 30; ++i) {
    for (const double part : joint_without(edges, label, i)) totals[i] += part;
    if (label[i] >= 0) of_labelled.push_back(totals[i]);
  }
  Matrix expected(30, 3);
  for (std::int32_t i = 0; i < 30; ++i) {
    const auto joint = joint_without(edges, label, i);
    for (Index c = 0; c < 3; ++c)
      expected(i, c) = joint[c] / (totals[i] + 0.3 * median(of_labelled));
  }
  const auto outcome = connect(edges, label, R"({"lambda": 0.3})");
  CHECK(largest_gap(outcome["evidence"].matrix("values"), expected) < 1e-14);
}

TEST_CASE("connectivity takes uniform or given priors") {
  // Node 2 has P(x | c) = 1/4 for both classes, so its evidence is the prior.
  const auto share = [](const char* with) {
    return connect(five_in_a_row, {0, 0, 0, 1, 1}, with)["evidence"].matrix("values")(2, 1);
  };
  CHECK(share(R"({"lambda": 0, "priors": "uniform"})") == doctest::Approx(0.5));
  CHECK(share(R"({"lambda": 0, "priors": [0.6, 0.2]})") == doctest::Approx(0.25));
  CHECK(error_of([&] { share(R"({"priors": [1, 1, 1]})"); }).starts_with("bad_priors"));
}

TEST_CASE("connectivity warns of a class with no edge inside, and leaves isolated nodes alone") {
  const auto outcome = connect(five_in_a_row, {0, 0, 1, 0, 0, 1}, R"({"lambda": 0})");
  CHECK(outcome.warned("class_without_edges"));
  CHECK(std::ranges::max(outcome["evidence"].matrix("values").row(5)) == 0);
  CHECK(std::ranges::max(connect({}, {0, 1})["evidence"].matrix("values").flat()) == 0);
}

TEST_CASE("connectivity judges a new row by its links, and a new graph by the ids that it knows") {
  const auto rows = numbered_rows(5);
  const auto labels = labels_of(rows, {0, 0, 0, 1, 1});
  auto path = graph_of(rows, five_in_a_row);
  const std::string with = R"({"lambda": 0})";
  const auto given = run("connectivity", {{"graph", path}, {"labels", labels}}, {.with = with});
  const auto again = run("connectivity", {{"graph", path}}, {.with = with, .model = given.model});
  CHECK(largest_gap(again["evidence"].matrix("values"), given["evidence"].matrix("values")) == 0);

  path.put_scalar<std::uint8_t>("similarity", 1);
  const auto model = run("connectivity", {{"graph", path}, {"labels", labels}}).model;
  auto links = graph_of(numbered_rows(1), {});
  links.put_scalar<std::uint8_t>("similarity", 1);
  links.adopt("link.row", std::vector<std::int32_t>{1, 4}, 2);
  links.adopt("link.weight", std::vector{0.5, 0.25}, 2);
  // The volumes are 4 and 2, so the joints are 0.6 * 0.5 / 5 and 0.4 * 0.25 / 2.5.
  const auto linked = run("connectivity", {{"graph", links}}, {.with = with, .model = model});
  CHECK(largest_gap(linked["evidence"].matrix("values"), Matrix{{0.6, 0.4}}) < 1e-12);

  links.adopt("link.row", std::vector<std::int32_t>{1, 5}, 2);
  CHECK(error_of([&] {
          run("connectivity", {{"graph", links}}, {.model = model});
        }).starts_with("bad_model"));
}

}  // namespace graphad::testing
