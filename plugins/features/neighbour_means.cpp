#include <fmt/core.h>

#include "graph/round.hpp"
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

Port named_output(const Call& call, const FeaturesView& table) {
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
  return output;
}

/// In single precision, which halves the heaviest mail of a run.
void share_rows(const Round& round, const std::string& name, ConstMatrix table) {
  auto outbox = round.outbox<float>();
  for (Index to = 0; to < round.bucket.buckets(); ++to) {
    outbox[to].reserve(round.bucket.lent.of(to).size() * table.columns);
    for (const auto row : round.bucket.lent.of(to)) {
      for (const double cell : table.row(row))
        outbox[to].push_back(float(std::clamp(cell, -1e38, 1e38)));
    }
  }
  round.post(name, std::move(outbox));
}

void write_bucket_means(const Round& round, const std::string& name, const Csr& graph,
                        ConstMatrix table, Port& output) {
  const auto& bucket = round.bucket;
  const auto means = output.add_matrix(name, table.rows, table.columns);
  const auto add_to_neighbours = [&](Index node, const auto* cells) {
    for (const auto row : graph.neighbours(node)) {
      if (!bucket.owns(row)) break;
      const double share = 1 / double(graph.degree(row));
      for (Index j = 0; j < means.columns; ++j) means(row, j) += share * cells[j];
    }
  };
  for (Index row = 0; row < table.rows; ++row) add_to_neighbours(row, table.row(row).data());
  for (Index from = 0; from < bucket.buckets(); ++from) {
    const auto* cells = round.letter<float>(name, from).data();
    for (const auto ghost : bucket.ghosts.of(from)) {
      add_to_neighbours(ghost, cells);
      cells += table.columns;
    }
  }
}

/// One round for each of the two matrices, so that only one is in the mail at a time.
void run_means_round(const Call& call) {
  const Round round(call);
  if (round.at_centre()) return;
  const auto table = call.input("features").features();
  if (round.number() == 0) return share_rows(round, "values", table.values);
  auto links = round.bucket.graph;
  links.weight = {};
  const auto graph = csr_of(links, Direction::both, workers_of(call));
  if (round.number() == 1) {
    auto state = round.state();
    write_bucket_means(round, "values", graph, table.values, state);
    return share_rows(round, "raw", table.raw);
  }
  auto output = named_output(call, table);
  output.put_all(round.state_of(1));
  write_bucket_means(round, "raw", graph, table.raw, output);
  round.finish();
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
  if (Round::is_on(call)) return run_means_round(call);
  const auto workers = workers_of(call);
  const auto table = call.input("features").features();
  auto links = call.input("graph").graph();
  links.weight = {};
  const auto graph = csr_of(links, Direction::both, workers);

  auto output = named_output(call, table);
  const auto [_, rows, columns] = table.values;
  write_means(graph, table.values, output.add_matrix("values", rows, columns), workers);
  if (table.raw.data != table.values.data) {
    write_means(graph, table.raw, output.add_matrix("raw", rows, columns), workers);
  }
}

}  // namespace graphad::features
