#include "plugins/separable/cutting.hpp"
#include "plugins/separable/steps.hpp"

namespace graphad::separable {
namespace {

/// Bad if any member is; otherwise the commonest label among the members.
std::int32_t label_of_group(const LabelsView& labels, std::span<const std::int32_t> members) {
  std::vector<std::int32_t> known;
  for (const auto member : members) {
    if (labels.label[member] != LabelsView::unknown) known.push_back(labels.label[member]);
  }
  if (known.empty()) return LabelsView::unknown;
  return std::ranges::max(known, {}, [&](std::int32_t label) {
    return std::tuple(label == labels.positive, std::ranges::count(known, label), -label);
  });
}

}  // namespace

void run_subgraphs(const Call& call) {
  const auto input = call.input("graph");
  const auto workers = workers_of(call);
  const auto graph = csr_of(input.graph(), Direction::both, workers);
  const bool rooted = call.is("kind", "egonets");
  const Index max_nodes = call.integer("max_nodes");
  auto output = call.output("subgraphs");
  put_pieces(output,
             rooted ? egonets(graph, call.integer("hops"), max_nodes, workers)
                    : communities(graph, max_nodes, workers),
             !input.graph().weight.empty());
  output.put_scalar<std::uint8_t>("rooted", rooted ? 1 : 0);
  if (input.graph().directed) put_directions(output, input.graph(), workers);

  const auto collection = Collection::of(output);
  const auto member = output.vector<std::int32_t>("member");
  const auto labels = call.has("labels") ? call.input("labels").labels() : LabelsView{};
  auto carried = call.output("labels");
  const auto label = carried.add_vector<std::int32_t>("label", collection.size());
  const auto account = input.ids();
  Texts ids;
  Index full = 0;
  for (Index row = 0; row < collection.size(); ++row) {
    // An egonet takes its centre's label alone. Were it to take its members' too, an account's
    // label would come back to it through the near copies of its egonet that its neighbours have.
    const auto members =
        member.subspan(collection.node_start[row], rooted ? 1 : collection.nodes(row));
    label[row] = labels.label.empty() ? LabelsView::unknown : label_of_group(labels, members);
    ids.push_back(account[members[0]]);
    full += collection.nodes(row) == max_nodes ? 1 : 0;
  }
  output.put_texts("ids", ids);
  const Texts no_classes{"normal", "anomalous"};
  carried.put_texts("classes", call.has("labels") ? labels.classes : no_classes.view());
  carried.put_scalar<std::int32_t>("positive", call.has("labels") ? labels.positive : 1);
  if (rooted && !labels.trusted.empty()) carried.put_vector("trusted", labels.trusted);
  call.note("subgraphs", double(collection.size()));
  call.note("at_max_nodes", double(full));
}

}  // namespace graphad::separable
