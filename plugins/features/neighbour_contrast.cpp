#include <fmt/core.h>

#include <numeric>

#include "linalg/lanes.hpp"
#include "plugins/features/neighbours.hpp"
#include "plugins/features/steps.hpp"
#include "support/scaling.hpp"

namespace graphad::features {
namespace {

/// Each node's mean cosine with its neighbours.
std::vector<double> likenesses(const Csr& graph, Matrix rows, const Workers& workers) {
  for (Index i = 0; i < rows.rows; ++i) lanes::normalise(rows.row(i).data(), rows.columns);
  std::vector<double> likeness(rows.rows);
  workers.for_blocks(rows.rows, 512, [&](Block block) {
    std::vector<double> mean(rows.columns);
    for (Index i = block.begin; i < block.end; ++i) {
      mean_of_rows(rows, graph.neighbours(i), mean);
      likeness[i] = lanes::dot(mean.data(), rows.row(i).data(), rows.columns);
    }
  });
  return likeness;
}

void contrast_directions(const Call& call, const Csr& graph, Matrix rows, Port& output) {
  const auto likeness = likenesses(graph, std::move(rows), workers_of(call));
  if (call.learning()) {
    double linked = 0;
    for (Index i = 0; i < graph.nodes(); ++i) linked += double(graph.degree(i) > 0);
    const double total = std::accumulate(likeness.begin(), likeness.end(), 0.0);
    call.model().put_scalar("likeness", total / std::max(linked, 1.0));
  }
  const double usual = call.model().scalar("likeness");
  const auto score = output.add_vector("score", graph.nodes());
  const auto why = add_contributions(
      output, graph.nodes(), Texts{"likeness"},
      Texts{"its features are {value:percent} like its neighbours' (typical: {typical:percent})"},
      1);
  for (Index i = 0; i < graph.nodes(); ++i) {
    // A mean over more neighbours is less often low by chance.
    score[i] = (usual - likeness[i]) * std::sqrt(double(graph.degree(i)));
    if (score[i] > 0) why.offer(i, {0, 1, likeness[i], usual});
  }
}

void contrast_distances(const Call& call, const Csr& graph, ConstMatrix rows, Port& output) {
  const auto table = call.input("features").features();
  Texts causes;
  for (Index j = 0; j < rows.columns; ++j) {
    causes.push_back(fmt::format("among its neighbours, its {}", table.columns[j]));
  }
  const auto score = output.add_vector("score", rows.rows);
  const auto why = add_contributions(output, rows.rows, causes, {});
  workers_of(call).for_blocks(rows.rows, 512, [&](Block block) {
    std::vector<double> squares(rows.columns);
    std::vector<double> around(rows.columns);
    for (Index i = block.begin; i < block.end; ++i) {
      if (graph.degree(i) == 0) continue;
      std::ranges::fill(squares, 0);
      for (const auto other : graph.neighbours(i)) {
        for (Index j = 0; j < rows.columns; ++j)
          squares[j] += std::pow(rows(i, j) - rows(other, j), 2);
      }
      const double total = std::accumulate(squares.begin(), squares.end(), 0.0);
      score[i] = std::sqrt(total / double(graph.degree(i)));
      mean_of_rows(table.raw, graph.neighbours(i), around);
      for (std::int32_t j = 0; j < rows.columns; ++j) {
        why.offer(i, {j, squares[j] / total, table.raw(i, j), around[j]});
      }
    }
  });
}

}  // namespace

void run_neighbour_contrast(const Call& call) {
  const auto values = call.input("features").features().values;
  auto model = call.model();
  if (call.learning()) {
    auto scaling = Scaling::fit(values);
    if (!call.flag("standardise")) std::ranges::fill(scaling.deviation, 1);
    scaling.save(model);
  }
  auto rows = Scaling::load(model, values.columns).apply(values);
  const auto graph = csr_of(call.input("graph").graph(), Direction::both, workers_of(call));
  auto output = call.output("scores");
  if (call.is("by", "direction")) {
    contrast_directions(call, graph, std::move(rows), output);
  } else {
    contrast_distances(call, graph, rows, output);
  }
}

}  // namespace graphad::features
