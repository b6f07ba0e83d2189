#include <cmath>

#include "graph/knn.hpp"
#include "plugins/harmonic/embedding.hpp"
#include "plugins/harmonic/steps.hpp"

namespace graphad::harmonic {
namespace {

KernelOptions kernel_options(const Call& call, Index columns) {
  KernelOptions options{.width = call.number("width"), .global = call.is("scale", "global")};
  if (options.global && !call.is("sigma", "auto") && columns > 0) {
    const double unit = call.flag("standardise") ? 1 : call.model().vector("scaling.deviation")[0];
    options.bandwidth = double(columns) * std::pow(call.number("sigma") / unit, 2);
  }
  return options;
}

SearchLimits search_limits(const Call& call) {
  return call.is("search", "exact") ? SearchLimits{.exact_rows = INT32_MAX} : SearchLimits{};
}

void link_to_reference(const Call& call, ConstMatrix rows, Port& output) {
  const Port model = call.model();
  const ConstMatrix reference = load_embedded(model, "reference", rows.columns);
  const auto kernel = GaussianKernel::load(model, reference.rows);
  const Neighbours links =
      nearest_among(rows, reference, call.integer("k"), workers_of(call), search_limits(call));
  output.put_matrix("link.row",
                    MatrixView<const std::int32_t>{links.index.data(), links.rows, links.k});
  output.put_matrix("link.weight", kernel.weights(links).view());
  if (!links.exact) call.note("link_recall", links.recall);
}

}  // namespace

void run_knn_graph(const Call& call) {
  const Workers workers = workers_of(call);
  const Matrix rows = embedded_rows(call);
  const Neighbours neighbours =
      nearest_neighbours(rows, call.integer("k"), workers, search_limits(call));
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
