#include <fmt/core.h>

#include "linalg/lanes.hpp"
#include "plugins/features/neighbours.hpp"
#include "plugins/features/steps.hpp"

namespace graphad::features {
namespace {

GRAPHAD_VECTORISED void add_rows(ConstMatrix table, std::span<const std::int32_t> rows,
                                 double factor, double* sum) noexcept {
  constexpr std::size_t ahead = 4;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double* coming = table.row(rows[std::min(k + ahead, rows.size() - 1)]).data();
    for (Index j = 0; j < table.columns; j += 8) __builtin_prefetch(coming + j);
    lanes::add_scaled(sum, factor, table.row(rows[k]).data(), table.columns);
  }
}

void write_means(const Csr& graph, ConstMatrix table, MatrixView<double> means,
                 const Workers& workers) {
  workers.for_blocks(graph.nodes(), 512, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      mean_of_rows(table, graph.neighbours(i), means.row(i));
    }
  });
}

}  // namespace

void mean_of_rows(ConstMatrix table, std::span<const std::int32_t> rows, std::span<double> mean) {
  std::ranges::fill(mean, 0);
  if (rows.empty()) return;
  // A power of two keeps the sum finite and rounds nothing, so equal values give equal means.
  constexpr double shrink = 0x1p-32;
  add_rows(table, rows, shrink, mean.data());
  for (double& sum : mean) sum /= shrink * double(rows.size());
}

void run_neighbour_means(const Call& call) {
  const auto workers = workers_of(call);
  const auto table = call.input("features").features();
  auto links = call.input("graph").graph();
  links.weight = {};
  const auto graph = csr_of(links, Direction::both, workers);

  Texts names;
  Texts phrases;
  for (Index j = 0; j < table.columns.size(); ++j) {
    names.push_back(fmt::format("neighbours' mean {}", table.columns[j]));
    const bool worded = !table.phrases.empty() && !table.phrases[j].empty();
    phrases.push_back(worded ? fmt::format("its average neighbour: {}", table.phrases[j]) : "");
  }
  auto output = call.output("features");
  output.put_texts("columns", names);
  output.put_texts("phrases", phrases);
  const auto [_, rows, columns] = table.values;
  write_means(graph, table.values, output.add_matrix("values", rows, columns), workers);
  if (table.raw.data != table.values.data) {
    write_means(graph, table.raw, output.add_matrix("raw", rows, columns), workers);
  }
}

}  // namespace graphad::features
