// A detector in C++. docs/plugins.md builds it up.
#include <cmath>
#include <graphad/plugin.hpp>

constexpr auto manifest = R"({
  "name": "far_from_mean",
  "version": "1.0",
  "summary": "Scores each row by its distance from the mean.",
  "inputs": {"features": {"type": "features"}},
  "outputs": {"scores": {"type": "scores"}},
  "parameters": {
    "power": {"type": "number", "default": 2, "minimum": 1, "description": "The norm to use."}
  },
  "scores_new_data": true
})";

static void far_from_mean(const graphad::Call& call) {
  const auto features = call.input("features").features();
  const auto x = features.values;
  if (call.learning()) {
    const auto mean = call.model().add_vector("mean", x.columns);
    for (graphad::Index i = 0; i < x.rows; ++i) {
      for (graphad::Index j = 0; j < x.columns; ++j) mean[j] += x(i, j) / double(x.rows);
    }
  }
  const auto mean = call.model().vector("mean", x.columns);

  const double power = call.number("power");
  const auto score = call.output("scores").add_vector("score", x.rows);
  for (graphad::Index i = 0; i < x.rows; ++i) {
    double sum = 0;
    for (graphad::Index j = 0; j < x.columns; ++j) {
      sum += std::pow(std::abs(x(i, j) - mean[j]), power);
    }
    score[i] = std::pow(sum, 1 / power);
  }
}

GRAPHAD_MODULE(graphad::step<far_from_mean>(manifest))
