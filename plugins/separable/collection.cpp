#include "plugins/separable/collection.hpp"

#include <limits>

namespace graphad::separable {
namespace {

/// Lays one array of every part end to end.
template <class T>
void put_joined(WritableArrays& value, const std::string& name, std::span<const Pieces> parts,
                std::vector<T> Pieces::* array) {
  Index size = 0;
  for (const auto& part : parts) size += std::ssize(part.*array);
  auto next = value.add_vector<T>(name, size).begin();
  for (const auto& part : parts) next = std::ranges::copy(part.*array, next).out;
}

void put_joined_starts(WritableArrays& value, const std::string& name,
                       std::span<const Pieces> parts, std::vector<Index> Pieces::* array) {
  std::vector<Index> joined{0};
  for (const auto& part : parts) {
    const Index offset = joined.back();
    for (const Index start : std::span(part.*array).subspan(1)) joined.push_back(offset + start);
  }
  value.put_vector(name, joined);
}

}  // namespace

Collection Collection::of(const Arrays& value) {
  return {value.vector<Index>("node_start"),
          value.vector<Index>("edge_start"),
          value.vector<std::int32_t>("source"),
          value.vector<std::int32_t>("target"),
          value.optional("weight"),
          value.optional<std::int32_t>("node_label"),
          value.has("rooted") && value.scalar<std::uint8_t>("rooted") != 0,
          value.optional<std::uint8_t>("direction", value.matrix<std::int32_t>("source").rows)};
}

Csr Collection::graph(Index row) const {
  const auto own = [&](auto all) {
    return all.empty() ? all : all.subspan(edge_start[row], edge_start[row + 1] - edge_start[row]);
  };
  return csr_of(
      {.nodes = nodes(row), .source = own(source), .target = own(target), .weight = own(weight)});
}

Csr Collection::directed_graph(Index row) const {
  std::vector<std::int32_t> from;
  std::vector<std::int32_t> to;
  std::vector<double> amount;
  const auto add = [&](std::int32_t payer, std::int32_t payee, Index edge) {
    from.push_back(payer);
    to.push_back(payee);
    amount.push_back(weight.empty() ? 1 : weight[edge]);
  };
  for (Index edge = edge_start[row]; edge < edge_start[row + 1]; ++edge) {
    const int ways = direction.empty() ? to_target | to_source : direction[edge];
    if ((ways & to_target) != 0) add(source[edge], target[edge], edge);
    if ((ways & to_source) != 0) add(target[edge], source[edge], edge);
  }
  return csr_of({nodes(row), true, from, to, amount}, Direction::out);
}

std::span<const std::int32_t> Collection::kinds(Index row) const {
  return node_label.empty() ? node_label : node_label.subspan(node_start[row], nodes(row));
}

void Pieces::add_induced(const Csr& graph, std::span<const std::int32_t> members) {
  const auto size = std::int32_t(members.size());
  std::vector<std::pair<std::int32_t, std::int32_t>> sorted(size);
  for (std::int32_t place = 0; place < size; ++place) sorted[place] = {members[place], place};
  std::ranges::sort(sorted);

  for (auto from = sorted.begin(); from != sorted.end(); ++from) {
    const auto row = graph.neighbours(from->first);
    const bool hub = std::ssize(row) > 8 * Index(size);
    auto next = row.begin();
    for (auto to = from + 1; to != sorted.end() && next != row.end(); ++to) {
      if (hub) next = std::lower_bound(next, row.end(), to->first);
      while (next != row.end() && *next < to->first) ++next;
      if (next == row.end() || *next != to->first) continue;
      source.push_back(from->second);
      target.push_back(to->second);
      // Parallel edges may have summed to infinity.
      weight.push_back(std::min(graph.weights(from->first)[next - row.begin()],
                                std::numeric_limits<double>::max()));
    }
  }
  member.insert(member.end(), members.begin(), members.end());
  node_start.push_back(Index(member.size()));
  edge_start.push_back(Index(source.size()));
}

void put_pieces(WritableArrays& value, std::span<const Pieces> parts, bool with_weights) {
  put_joined_starts(value, "node_start", parts, &Pieces::node_start);
  put_joined_starts(value, "edge_start", parts, &Pieces::edge_start);
  put_joined(value, "member", parts, &Pieces::member);
  put_joined(value, "source", parts, &Pieces::source);
  put_joined(value, "target", parts, &Pieces::target);
  if (with_weights) put_joined(value, "weight", parts, &Pieces::weight);
}

void put_directions(WritableArrays& value, const GraphView& graph, const Workers& workers) {
  const Csr paid = csr_of({graph.nodes, true, graph.source, graph.target}, Direction::out, workers);
  const auto collection = Collection::of(value);
  const auto member = value.vector<std::int32_t>("member");
  const auto direction = value.add_vector<std::uint8_t>("direction", std::ssize(collection.source));
  workers.for_blocks(collection.size(), 1024, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      const auto own = member.subspan(collection.node_start[row]);
      for (Index edge = collection.edge_start[row]; edge < collection.edge_start[row + 1]; ++edge) {
        const auto source = own[collection.source[edge]];
        const auto target = own[collection.target[edge]];
        if (paid.find(source, target) >= 0) direction[edge] |= to_target;
        if (paid.find(target, source) >= 0) direction[edge] |= to_source;
      }
    }
  });
}

Csr induced(const Csr& graph, std::span<const std::int32_t> members) {
  Pieces piece;
  piece.add_induced(graph, members);
  return csr_of({.nodes = Index(members.size()),
                 .source = piece.source,
                 .target = piece.target,
                 .weight = piece.weight});
}

Index common_neighbours(const Csr& graph, Index a, Index b) {
  if (graph.degree(a) > graph.degree(b)) std::swap(a, b);
  return std::ranges::count_if(graph.neighbours(a),
                               [&](std::int32_t node) { return graph.find(b, node) >= 0; });
}

}  // namespace graphad::separable
