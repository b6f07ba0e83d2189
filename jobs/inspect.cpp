#include "jobs/inspect.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "formats/model_file.hpp"
#include "jobs/presets.hpp"
#include "jobs/run.hpp"

namespace graphad {
namespace {

/// What a run does not need to know, and so does not pay for.
void add_structure(const GraphView& graph, Json& facts) {
  boost::disjoint_sets_with_storage<> components(graph.nodes);
  std::vector<bool> linked(graph.nodes);
  Index loops = 0;
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    components.union_set(std::size_t(graph.source[edge]), std::size_t(graph.target[edge]));
    linked[graph.source[edge]] = linked[graph.target[edge]] = true;
    loops += graph.source[edge] == graph.target[edge] ? 1 : 0;
  }
  std::vector<Index> sizes(graph.nodes);
  for (std::size_t node = 0; node < sizes.size(); ++node) ++sizes[components.find_set(node)];
  facts["components"] = graph.nodes - std::ranges::count(sizes, 0);
  facts["largest_component"] = sizes.empty() ? 0 : std::ranges::max(sizes);
  facts["isolated_nodes"] = std::count(linked.begin(), linked.end(), false);
  facts["self_loops"] = loops;
}

Findings answer_of(Json answer) {
  return {.summary = std::make_shared<const Json>(std::move(answer))};
}

}  // namespace

Findings inspect(const Request& request) {
  const Job job(request);
  const auto paths =
      job.config().input.value("/graph/path"_json_pointer, std::vector<std::string>{});
  if (paths.size() == 1 && is_model_file(paths[0]))
    return {.summary = read_model_file(paths[0]).header};

  Monitor monitor(request.context);
  const auto dataset = job.load(monitor);
  auto facts = *dataset.description;
  if (const auto* graph = dataset.find("graph")) add_structure(graph->graph(), facts);
  facts["warnings"] = Json::array();
  for (const auto& [code, message] : monitor.warnings()) {
    facts["warnings"].push_back({{"code", code}, {"message", message}});
  }
  return answer_of(std::move(facts));
}

Findings list_steps(const Request& request) {
  const auto& registry = *request.registry;
  if (request.arguments.contains("name")) {
    return answer_of(*find_step(registry, request.text("name"), "plugins")->manifest);
  }
  auto manifests = Json::array();
  for (const auto& name : registry.names())
    manifests.push_back(*find_step(registry, name, name)->manifest);
  return answer_of({{"steps", manifests}, {"presets", Presets(registry).descriptions()}});
}

}  // namespace graphad
