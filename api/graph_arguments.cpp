#include "api/graph_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph/laplacian.hpp"

namespace graphad {
namespace {

constexpr double largest_argument = 1e100;
constexpr double asymmetry_allowed = 1e-10;  // As a share of the entry.

bool is_moderate(double value) { return std::abs(value) <= largest_argument; }

[[noreturn]] void refuse_entry(std::string_view name, Index row, Index column, double value,
                               std::string_view fault) {
  throw Error("bad_argument",
              fmt::format("{}: the entry ({}, {}) is {}, {}", name, row, column, value, fault));
}

constexpr std::string_view immoderate = "and must be a number of size at most 1e100";

/// The row of each entry.
std::vector<std::int32_t> checked_entry_rows(const CsrMatrix& matrix) {
  const auto& start = matrix.start;
  require_argument(!start.empty() && start.front() == 0 && std::ranges::is_sorted(start) &&
                       start.back() == std::ssize(matrix.column) &&
                       matrix.column.size() == matrix.value.size(),
                   "matrix: `start` must rise from 0 to the length of `column` and of `value`");
  require_argument(matrix.size() <= INT32_MAX, "matrix: has more than 2^31 - 1 rows");
  std::vector<std::int32_t> rows(matrix.column.size());
  for (std::int32_t row = 0; row < matrix.size(); ++row) {
    for (Index entry = start[row]; entry < start[row + 1]; ++entry) {
      const Index column = matrix.column[entry];
      const double value = matrix.value[entry];
      if (column < 0 || column >= matrix.size()) {
        refuse_entry("matrix", row, column, value, "and lies outside the square");
      }
      if (!is_moderate(value)) refuse_entry("matrix", row, column, value, immoderate);
      rows[entry] = row;
    }
  }
  return rows;
}

}  // namespace

void require_argument(bool holds, std::string_view message) {
  if (!holds) throw Error("bad_argument", std::string(message));
}

void require_moderate(MatrixView<const double> matrix, std::string_view name) {
  const auto all = matrix.flat();
  const auto found = std::ranges::find_if_not(all, is_moderate);
  if (found == all.end()) return;
  const Index place = found - all.begin();
  refuse_entry(name, place / matrix.columns, place % matrix.columns, *found, immoderate);
}

SplitMatrix split_symmetric(const CsrMatrix& matrix, OffDiagonal entries) {
  const auto rows = checked_entry_rows(matrix);
  std::vector<double> diagonal(matrix.size());
  for (std::size_t entry = 0; entry < rows.size(); ++entry) {
    if (rows[entry] == matrix.column[entry]) diagonal[rows[entry]] += matrix.value[entry];
  }
  const Csr given =
      csr_of({matrix.size(), true, rows, matrix.column, matrix.value}, Direction::out);
  const bool negated = entries == OffDiagonal::negated_weights;
  Csr graph = given;
  for (std::int32_t row = 0; row < given.nodes(); ++row) {
    for (Index entry = given.start[row]; entry < given.start[row + 1]; ++entry) {
      const Index column = given.neighbour[entry];
      const double value = given.weight[entry];
      if (negated ? value > 0 : value < 0) {
        refuse_entry("matrix", row, column, value,
                     negated ? "but a Laplacian has no positive entry off its diagonal; if this is "
                               "an adjacency matrix, take its Laplacian first"
                             : "but an adjacency matrix has no negative weight");
      }
      const Index across = given.find(column, row);
      const double mirrored = across < 0 ? 0 : given.weight[across];
      if (std::abs(value - mirrored) > asymmetry_allowed * std::abs(value)) {
        refuse_entry(
            "matrix", row, column, value,
            fmt::format("but ({}, {}) is {}; make it symmetric, as by adding its transpose", column,
                        row, mirrored));
      }
      graph.weight[entry] = std::abs(value + mirrored) / 2;
    }
  }
  drop_weightless(graph);
  return {std::move(graph), std::move(diagonal)};
}

Csr checked_adjacency(const GraphView& graph) {
  require_argument(graph.nodes >= 0 && graph.nodes <= INT32_MAX,
                   "graph: `nodes` must be from 0 to 2^31 - 1");
  require_argument(graph.target.size() == graph.source.size() &&
                       (graph.weight.empty() || graph.weight.size() == graph.source.size()),
                   "graph: `source`, `target` and any `weight` must have one length");
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    const Index from = graph.source[edge];
    const Index to = graph.target[edge];
    const double weight = graph.weight_of(edge);
    if (std::min(from, to) < 0 || std::max(from, to) >= graph.nodes) {
      throw Error("bad_argument",
                  fmt::format("graph: edge {} joins {} and {}, but there are {} nodes", edge, from,
                              to, graph.nodes));
    }
    if (weight < 0 || !is_moderate(weight)) {
      refuse_entry("graph", from, to, weight, "and must be from 0 to 1e100");
    }
  }
  Csr adjacency = csr_of({graph.nodes, false, graph.source, graph.target, graph.weight});
  drop_weightless(adjacency);
  return adjacency;
}

}  // namespace graphad
