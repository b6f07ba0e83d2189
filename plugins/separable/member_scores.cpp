#include <limits>

#include "plugins/separable/collection.hpp"
#include "plugins/separable/steps.hpp"

namespace graphad::separable {
namespace {

/// For each node the subgraph that speaks for it, or -1.
std::vector<Index> speaking_subgraphs(const Collection& collection,
                                      std::span<const std::int32_t> member,
                                      std::span<const double> score, Index nodes) {
  std::vector<Index> speaker(nodes, -1);
  for (Index row = 0; row < collection.size(); ++row) {
    if (std::isnan(score[row])) continue;
    // A neighbour's egonet was scored by a model that has seen this node's label.
    const Index count = std::min(collection.nodes(row), collection.rooted ? 1 : nodes);
    for (const auto node : member.subspan(collection.node_start[row], count)) {
      if (speaker[node] < 0 || score[row] > score[speaker[node]]) speaker[node] = row;
    }
  }
  return speaker;
}

template <class T>
void carry_numbers(const Port& from, Port& to, const std::string& name,
                   std::span<const Index> speaker) {
  if (from.find(name)->type != element_type<T>()) return;
  const auto given = from.vector<T>(name);
  std::ranges::transform(speaker, to.add_vector<T>(name, std::ssize(speaker)).begin(),
                         [&](Index row) {
                           // For whole numbers, this NaN is 0.
                           return row < 0 ? std::numeric_limits<T>::quiet_NaN() : given[row];
                         });
}

Texts carried_texts(TextView given, std::span<const Index> speaker) {
  Texts texts;
  for (const Index row : speaker) texts.push_back(row < 0 ? "" : given[row]);
  return texts;
}

void carry_columns(const Port& from, Port& to, std::span<const Index> speaker) {
  for (const auto& name : from.names()) {
    if (name != "score" && !name.starts_with("column.")) continue;
    if (from.find(name)->type == GRAPHAD_TEXT) {
      to.put_texts(name, carried_texts(from.texts(name), speaker));
    }
    carry_numbers<double>(from, to, name, speaker);
    carry_numbers<std::int32_t>(from, to, name, speaker);
    carry_numbers<std::int64_t>(from, to, name, speaker);
    carry_numbers<std::uint8_t>(from, to, name, speaker);
  }
}

}  // namespace

void run_member_scores(const Call& call) {
  const auto subgraphs = call.input("subgraphs");
  const Index nodes = call.input("graph").rows();
  const auto member = subgraphs.optional<std::int32_t>("member");
  if (!subgraphs.has("member") ||
      std::ranges::any_of(member, [&](std::int32_t node) { return node < 0 || node >= nodes; })) {
    throw Error(
        "foreign_subgraphs",
        "the subgraphs were not cut from this graph; make them with the step \"subgraphs\"");
  }
  const auto collection = Collection::of(subgraphs);
  const auto given = call.input("scores").vector("score");
  const auto speaker = speaking_subgraphs(collection, member, given, nodes);

  auto output = call.output("scores");
  carry_columns(call.input("scores"), output, speaker);
  if (!collection.rooted)
    output.put_texts("column.subgraph", carried_texts(subgraphs.ids(), speaker));

  const auto why = call.input("scores").contributions();
  if (why.width() == 0) return;
  const auto carried = add_contributions(output, nodes, why.causes, why.phrases, why.width());
  for (Index node = 0; node < nodes; ++node) {
    for (Index place = 0; speaker[node] >= 0 && place < why.width(); ++place) {
      auto item = why.at(speaker[node], place);
      const bool named = item.other >= 0 && collection.nodes(item.other) > 0;
      item.other = named ? member[collection.node_start[item.other]] : -1;
      carried.offer(node, item);
    }
  }
}

}  // namespace graphad::separable
