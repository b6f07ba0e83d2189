#include "plugins/harmonic/embedding.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>

#include "graph/knn.hpp"
#include "plugins/harmonic/evidence.hpp"

namespace graphad::harmonic {
namespace {

/// For rows that are already scaled: one power of two for all columns, which changes no ratio of
/// distances and keeps their squares finite.
Scaling common_scaling(ConstMatrix rows) {
  double largest = 1e-300;
  for (const double value : rows.flat()) largest = std::max(largest, std::abs(value));
  return {std::vector(rows.columns, 0.0),
          std::vector(rows.columns, std::ldexp(1.0, std::ilogb(largest)))};
}

std::vector<double> column_weights(const Call& call, ConstMatrix scaled) {
  if (call.is("weights", "auto") && call.has("labels")) {
    return feature_weights(scaled, call.input("labels").labels().label, workers_of(call));
  }
  if (call.is("weights", "auto")) {
    call.warn("no_labels", "automatic feature weights need labels, so all features count equally");
  }
  if (call.is("weights", "auto") || call.is("weights", "equal")) {
    return std::vector(scaled.columns, 1.0);
  }
  const auto given = call.parameters().vector("weights");
  const auto is_sound = [](double weight) { return weight >= 0 && weight <= 1e100; };
  if (std::ssize(given) != scaled.columns || !std::ranges::all_of(given, is_sound)) {
    throw Error("bad_weights", fmt::format("\"weights\" needs a number from 0 to 1e100 for each of "
                                           "the {} feature columns",
                                           scaled.columns));
  }
  return {given.begin(), given.end()};
}

}  // namespace

Matrix embedded_rows(const Call& call) {
  const ConstMatrix rows = call.input("features").features().values;
  Port model = call.model();
  const bool standardise = call.flag("standardise");
  if (call.learning()) (standardise ? Scaling::fit(rows) : common_scaling(rows)).save(model);
  const bool clipped = standardise && !call.is("clip", "none");
  Matrix scaled =
      load_scaling(model, rows.columns)
          .apply(rows, std::min(Scaling::unclipped, clipped ? call.number("clip") : HUGE_VAL));

  if (call.learning()) model.put_vector("weights", column_weights(call, scaled));
  const auto weights = model.vector("weights", rows.columns);
  require_range(weights, 0, 1e100, "feature weights");
  std::vector<double> stretch;
  for (const double weight : weights) stretch.push_back(std::sqrt(weight));
  for (Index i = 0; i < scaled.rows; ++i) {
    for (Index j = 0; j < scaled.columns; ++j) scaled(i, j) *= stretch[j];
  }
  return scaled;
}

ConstMatrix load_embedded(const Arrays& model, const std::string& name, Index columns) {
  const ConstMatrix rows = model.matrix(name, Arrays::any, columns);
  require_range(rows.flat(), -1e100, 1e100, "rows");
  return rows;
}

Scaling load_scaling(const Arrays& model, Index columns) {
  Scaling scaling = Scaling::load(model, columns);
  require_range(scaling.mean, -DBL_MAX, DBL_MAX, "means");
  require_range(scaling.deviation, 0, DBL_MAX, "deviations");
  return scaling;
}

}  // namespace graphad::harmonic
