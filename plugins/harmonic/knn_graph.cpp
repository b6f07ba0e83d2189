#include <fmt/core.h>

#include <cmath>

#include "graph/knn.hpp"
#include "plugins/harmonic/steps.hpp"
#include "support/scaling.hpp"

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

/// The rows in the space where distances are measured.
Matrix embed(const Call& call, ConstMatrix rows) {
  Port model = call.model();
  const bool standardise = call.flag("standardise");
  if (call.learning()) (standardise ? Scaling::fit(rows) : common_scaling(rows)).save(model);
  const bool clipped = standardise && !call.is("clip", "none");
  Matrix scaled =
      Scaling::load(model, rows.columns)
          .apply(rows, std::min(Scaling::unclipped, clipped ? call.number("clip") : HUGE_VAL));

  if (call.learning()) model.put_vector("weights", column_weights(call, scaled));
  std::vector<double> stretch;
  for (const double weight : model.vector("weights", rows.columns)) {
    if (!(weight >= 0 && weight <= 1e100)) {
      throw Error("bad_model", "the model has a feature weight out of range; fit it again");
    }
    stretch.push_back(std::sqrt(weight));
  }
  for (Index i = 0; i < scaled.rows; ++i) {
    for (Index j = 0; j < scaled.columns; ++j) scaled(i, j) *= stretch[j];
  }
  return scaled;
}

KernelOptions kernel_options(const Call& call, Index columns) {
  KernelOptions options{.width = call.number("width"), .global = call.is("scale", "global")};
  if (options.global && !call.is("sigma", "auto") && columns > 0) {
    const double unit = call.flag("standardise") ? 1 : call.model().vector("scaling.deviation")[0];
    options.bandwidth = double(columns) * std::pow(call.number("sigma") / unit, 2);
  }
  return options;
}

void link_to_reference(const Call& call, ConstMatrix rows, Port& output) {
  const Port model = call.model();
  const ConstMatrix reference = model.matrix("reference", Arrays::any, rows.columns);
  if (!std::ranges::all_of(reference.flat(), [](double x) { return std::abs(x) < 1e100; })) {
    throw Error("bad_model", "the model has a reference row out of range; fit it again");
  }
  const auto kernel = GaussianKernel::load(model, reference.rows);
  const Neighbours links = nearest_among(rows, reference, call.integer("k"), workers_of(call));
  output.put_matrix("link.row",
                    MatrixView<const std::int32_t>{links.index.data(), links.rows, links.k});
  output.put_matrix("link.weight", kernel.weights(links).view());
  if (!links.exact) call.note("link_recall", links.recall);
}

}  // namespace

void run_knn_graph(const Call& call) {
  const Workers workers = workers_of(call);
  const Matrix rows = embed(call, call.input("features").features().values);
  const Neighbours neighbours = nearest_neighbours(rows, call.integer("k"), workers);
  const auto [graph, kernel] =
      gaussian_graph(neighbours, kernel_options(call, rows.columns), workers);
  call.note("search", neighbours.exact ? "exact" : "approximate");
  call.note("recall", neighbours.recall);

  Port output = call.output("graph");
  put_undirected(output, graph);
  output.put_scalar<std::uint8_t>("similarity", 1);
  if (call.learning()) {
    Port model = call.model();
    model.put_matrix("reference", rows.view());
    kernel.save(model);
  } else {
    link_to_reference(call, rows, output);
  }
}

}  // namespace graphad::harmonic
