#include <fmt/core.h>

#include <map>

#include "plugins/separable/collection.hpp"
#include "plugins/separable/shape.hpp"
#include "plugins/separable/steps.hpp"
#include "support/scaling.hpp"

namespace graphad::separable {
namespace {

/// None if all nodes are of one kind.
std::vector<std::int32_t> commonest_kinds(std::span<const std::int32_t> labels) {
  std::map<std::int32_t, Index> count;
  for (const auto kind : labels) ++count[kind];
  std::vector<std::int32_t> kinds;
  kinds.reserve(count.size());
  for (const auto& entry : count) kinds.push_back(entry.first);
  std::ranges::sort(kinds, {}, [&](std::int32_t kind) { return std::pair(-count[kind], kind); });
  kinds.resize(kinds.size() < 2 ? 0 : std::min<std::size_t>(kinds.size(), 32));
  return kinds;
}

std::vector<ShapeStatistic> statistics_of(const Csr& graph, bool rooted) {
  auto statistics = shape_of(graph);
  if (!rooted) return statistics;
  const auto around = graph.nodes() == 0 ? std::span<const std::int32_t>{} : graph.neighbours(0);
  double triangles = 0;
  for (const auto other : around) triangles += double(common_neighbours(graph, 0, other)) / 2;
  statistics.push_back(
      {"centre_degree", "a centre with {value} neighbour{s}", double(around.size())});
  statistics.push_back({"centre_triangles", "a centre in {value} triangle{s}", triangles});
  return statistics;
}

/// Writes the names and phrases of the statistics and then of the table's columns. Returns the
/// number of statistics.
Index name_shape_columns(Port& output, bool rooted, std::span<const std::int32_t> kinds,
                         const FeaturesView& table) {
  Texts columns;
  Texts phrases;
  const auto add = [&](std::string_view name, const std::string& phrase) {
    const bool share = phrase.find(":percent") != std::string::npos;
    columns.push_back(name);
    phrases.push_back(phrase + (share ? " (typical: {typical:percent})" : " (typical: {typical})"));
  };
  for (const auto& statistic : statistics_of(Csr{}, rooted)) add(statistic.name, statistic.phrase);
  for (const auto kind : kinds) {
    add(fmt::format("kind_{}", kind), "{value} node{s} of kind " + std::to_string(kind));
    add(fmt::format("kind_{}_share", kind),
        "{value:percent} of its nodes of kind " + std::to_string(kind));
  }
  const Texts statistics = columns;
  for (Index j = 0; j < table.columns.size(); ++j) {
    const bool taken = statistics.view().find(table.columns[j]) >= 0;
    columns.push_back(fmt::format("{}{}", taken ? "table." : "", table.columns[j]));
    phrases.push_back(table.phrases.empty() ? "" : table.phrases[j]);
  }
  output.put_texts("columns", columns);
  output.put_texts("phrases", phrases);
  return statistics.size();
}

void put_side_by_side(Port& output, const char* name, ConstMatrix left, ConstMatrix right) {
  const auto both = output.add_matrix(name, left.rows, left.columns + right.columns);
  for (Index row = 0; row < left.rows; ++row) {
    std::ranges::copy(right.row(row), std::ranges::copy(left.row(row), both.row(row).begin()).out);
  }
}

}  // namespace

void run_shape_features(const Call& call) {
  const auto collection = Collection::of(call.input("subgraphs"));
  auto model = call.model();
  if (call.learning()) model.put_vector("kinds", commonest_kinds(collection.node_label));
  const auto kinds = model.vector<std::int32_t>("kinds");
  if (!kinds.empty() && !call.input("subgraphs").has("node_label")) {
    throw Error("missing_node_labels",
                "the model was fitted on graphs with node labels, and these have none");
  }

  auto output = call.output("features");
  const auto table = call.has("features") ? call.input("features").features() : FeaturesView{};
  const Index columns = name_shape_columns(output, collection.rooted, kinds, table);
  Matrix raw(collection.size(), columns);
  workers_of(call).for_blocks(collection.size(), 32, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      auto next = raw.row(row).begin();
      for (const auto& statistic : statistics_of(collection.graph(row), collection.rooted)) {
        *next++ = statistic.value;
      }
      for (const auto kind : kinds) {
        const auto count = double(std::ranges::count(collection.kinds(row), kind));
        *next++ = count;
        *next++ = count / double(std::max<Index>(collection.nodes(row), 1));
      }
    }
  });

  Matrix logs(raw);
  for (double& value : logs.values) value = std::log1p(value);
  if (call.learning()) Scaling::fit(logs).save(model);
  put_side_by_side(output, "values", Scaling::load(model, columns).apply(logs), table.values);
  put_side_by_side(output, "raw", raw, table.raw);
}

}  // namespace graphad::separable
