#include "host/pipeline.hpp"

#include <doctest/doctest.h>

#include <cstddef>
#include <graphad/plugin.hpp>
#include <numeric>

#include "host/json.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

constexpr const char* centre_manifest = R"({
  "name": "centre", "version": "1", "summary": "Subtracts the mean.", "scores_new_data": true,
  "inputs": {"features": {"type": "features"}}, "outputs": {"scores": {"type": "scores"}},
  "parameters": {"times": {"type": "number", "default": 1, "description": "A factor."}}})";

void run_centre(const Call& call) {
  const auto values = call.input("features").features().values.flat();
  auto model = call.model();
  if (call.learning()) {
    model.put_scalar("mean", std::reduce(values.begin(), values.end()) / double(values.size()));
  }
  const auto score = call.output("scores").add_vector("score", std::ssize(values));
  for (std::size_t i = 0; i < values.size(); ++i) {
    score[i] = call.number("times") * (values[i] - model.scalar("mean"));
  }
}

constexpr const char* add_manifest = R"({
  "name": "add", "version": "1", "summary": "Adds scores.",
  "inputs": {"scores": {"type": "scores", "many": true}},
  "outputs": {"scores": {"type": "scores"}}})";

void run_add(const Call& call) {
  const auto sum = call.output("scores").add_vector("score", call.input("scores").rows());
  for (const auto& input : call.inputs("scores")) {
    std::ranges::transform(sum, input.vector("score"), sum.begin(), std::plus{});
  }
}

constexpr const char* put_manifest = R"({
  "name": "put", "version": "1", "summary": "Puts a score whose struct has the given size.",
  "inputs": {"features": {"type": "features"}}, "outputs": {"scores": {"type": "scores"}},
  "parameters": {"size": {"type": "integer", "default": 0, "description": "In bytes."}}})";

void run_put(const Call& call) {
  const double score = 2.5;
  call.output("scores").put_array(
      "score", {std::size_t(call.integer("size")), GRAPHAD_F64, 1, 1, &score, nullptr});
}

Plan plan_from(const std::string& steps) {
  static const detail::Module entry{std::array{
      step<run_centre>(centre_manifest), step<run_add>(add_manifest), step<run_put>(put_manifest)}};
  Registry registry;
  registry.add_module(&entry.module, "arithmetic");
  Plan plan({{"input.features", "features"}}, 0);
  for (const auto& item : parse_json(steps, "steps")) plan.add(item, registry, "step");
  return plan;
}

PipelineResult run_on(const Plan& plan, std::vector<double> column, const PipelineOptions& options,
                      const Context& context = {}) {
  Monitor monitor(context);
  const auto features = testing::features_of({column.data(), std::ssize(column), 1});
  return run_pipeline(plan.steps(), {{"input.features", features}}, options, monitor);
}

std::string plan_fault(const std::string& steps) {
  return testing::error_of([&] { std::ignore = plan_from(steps); });
}

constexpr const char* two_and_their_sum = R"([
  {"use": "centre"},
  {"use": "centre", "as": "twice", "with": {"times": 2}},
  {"use": "add", "from": {"scores": ["centre", "twice.scores"]}}])";

}  // namespace

TEST_CASE("values flow along the ports, and only those asked for are kept") {
  const auto done = run_on(plan_from(two_and_their_sum), {0.5, 1.5, 4}, {.keep = {"add.scores"}});
  REQUIRE(done.values.size() == 1);
  CHECK(std::ranges::equal(done.values.at("add.scores").vector("score"),
                           std::array{-4.5, -1.5, 6.0}));
}

TEST_CASE("given its model, a step learns nothing from the new rows") {
  const auto plan = plan_from(R"([{"use": "centre"}])");
  const auto fitted = run_on(plan, {0.5, 1.5, 4}, {.keep_models = true});
  const auto scored = run_on(plan, {10.25}, {.keep = {"centre.scores"}, .models = &fitted.models});
  CHECK(scored.values.at("centre.scores").scalar("score") == 8.25);

  const Values none;
  CHECK(testing::error_of([&] {
          std::ignore = run_on(plan, {1}, {.models = &none});
        }).find("\"mean\" is missing") != std::string::npos);
}

TEST_CASE("a step that cannot apply a model says so") {
  const auto plan = plan_from(two_and_their_sum);
  const auto fitted = run_on(plan, {1, 2}, {.keep_models = true});
  CHECK(testing::error_of([&] {
          std::ignore = run_on(plan, {1}, {.models = &fitted.models});
        }).starts_with("cannot_score: add:"));
}

TEST_CASE("a plan that is written out gives the same plan") {
  const auto written = plan_from(two_and_their_sum).to_json();
  CHECK(written[0]["from"]["features"] == "input.features");
  CHECK(plan_from(written.dump()).to_json() == written);
}

TEST_CASE("a plan that cannot run is refused before it starts") {
  CHECK(plan_fault(R"([{"use": "center"}])").ends_with(R"(did you mean "centre"?)"));
  CHECK(plan_fault(R"([{"use": "add"}])").starts_with("unconnected_port"));
  CHECK(plan_fault(R"([{"use": "centre"}, {"use": "centre"}])").ends_with(R"(with "as")"));
  CHECK(plan_fault(R"([{"use": "centre"}, {"use": "centre", "as": "b"}, {"use": "add"}])")
            .find("could read centre.scores or b.scores") != std::string::npos);
  CHECK(plan_fault(R"([{"use": "add", "from": {"scores": "input"}}])").starts_with("wrong_type"));
  CHECK(plan_fault(R"([{"use": "./mine.so"}])").starts_with("library_in_configuration"));
}

TEST_CASE("the host reads as much of an array's struct as its size says") {
  const auto score_with = [](std::size_t size) {
    const auto plan =
        plan_from(R"([{"use": "put", "with": {"size": )" + std::to_string(size) + "}}]");
    return run_on(plan, {1}, {.keep = {"put.scores"}}).values.at("put.scores").scalar("score");
  };
  for (const auto size : {sizeof(graphad_array), sizeof(graphad_array) + 16, std::size_t{0}}) {
    CHECK(score_with(size) == 2.5);
  }
  CHECK(testing::error_of([&] {
          score_with(offsetof(graphad_array, data));
        }).starts_with("cannot_store"));
}

TEST_CASE("a cancelled run stops") {
  CHECK(testing::error_of([] {
          std::ignore =
              run_on(plan_from(two_and_their_sum), {1}, {}, {.cancelled = [] { return true; }});
        }).starts_with("cancelled"));
}

}  // namespace graphad
