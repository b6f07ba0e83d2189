#include <doctest/doctest.h>

#include "tests/support/classes.hpp"

namespace graphad::testing {

TEST_CASE("a forest learns a rule that no single column shows") {
  const auto checkerboard = [](std::uint64_t seed) {
    Clouds data(600, 4, 2, 0, seed);
    for (Index i = 0; i < 600; ++i) data.label[i] = data.points(i, 0) * data.points(i, 1) > 0;
    return data;
  };
  const auto train = checkerboard(1);
  const auto test = checkerboard(2);
  const auto learnt = run("random_forest", train.inputs(), {.with = R"({"trees": 60})"});
  const auto applied = run("random_forest", {test.inputs()[0]}, {.model = learnt.model});

  CHECK(agreement(learnt["evidence"].matrix("values"), train.label) > 0.9);
  CHECK(agreement(applied["evidence"].matrix("values"), test.label) > 0.9);
}

TEST_CASE("out-of-bag votes know nothing of a row's own label") {
  const Clouds noise(500, 5, 2, 0, 3);
  const auto inputs = noise.inputs();
  const auto learnt = run("random_forest", inputs, {.with = R"({"trees": 60, "leaf": 1})"});
  const auto leaked = run("random_forest", {inputs[0]}, {.model = learnt.model});

  CHECK(agreement(learnt["evidence"].matrix("values"), noise.label) < 0.57);
  CHECK(agreement(leaked["evidence"].matrix("values"), noise.label) > 0.95);
}

TEST_CASE("a rare value keeps its own bin beside a common one, even one bit away") {
  Clouds data(3000, 2, 2, 0, 4);
  for (Index i = 0; i < 3000; ++i) {
    data.label[i] = i % 300 == 0;
    data.points(i, 0) = data.label[i] == 1 ? std::nextafter(0.3, 0.0) : 0.3;
    data.points(i, 1) = 7;
  }
  const auto learnt = run("random_forest", data.inputs(), {.with = R"({"trees": 40, "leaf": 3})"});
  CHECK(agreement(learnt["evidence"].matrix("values"), data.label) == 1);
}

TEST_CASE("a damaged forest is refused") {
  const auto inputs = Clouds(60, 3, 2, 3, 5).inputs();
  const auto model = run("random_forest", inputs, {.with = R"({"trees": 3})"}).model;
  const auto damaged = [&](const char* name, Index place, std::int32_t number) {
    const auto array = model.matrix<std::int32_t>(name);
    std::vector<std::int32_t> numbers(array.flat().begin(), array.flat().end());
    numbers[place] = number;
    auto copy = model;
    copy.adopt(name, numbers, array.columns);
    return error_of([&] { run("random_forest", inputs, {.model = copy}); });
  };
  CHECK(damaged("links", 0, 3).starts_with("bad_model"));      // No such column.
  CHECK(damaged("links", 0, -9999).starts_with("bad_model"));  // No such votes.
  CHECK(damaged("links", 1, 0).starts_with("bad_model"));      // Its own child.
  CHECK(damaged("links", 1, 9999).starts_with("bad_model"));
  CHECK(damaged("vote_class", 0, 2).starts_with("bad_model"));
}

}  // namespace graphad::testing
