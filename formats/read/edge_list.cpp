#include "formats/read/edge_list.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "formats/read/graph_formats.hpp"
#include "formats/read/text.hpp"

namespace graphad {
namespace {

void append_codes(CodedColumn& column, Index first, const CodedColumn& more) {
  for (Index row = 0; row < more.codes.size(); ++row) column.set(first + row, more[row]);
}

template <class T>
void keep_marked(Growing<T>& items, const std::vector<bool>& marks) {
  Index kept = 0;
  for (Index i = 0; i < items.size(); ++i) {
    if (marks[i]) items[kept++] = items[i];
  }
  items.resize(kept);
}

/// Adds the values of those owners that have a new number.
void add_renumbered(Attribute& to, const Attribute& from, std::span<const std::int32_t> numbers) {
  for (Index i = 0; i < from.values.size(); ++i) {
    const auto owner = numbers[from.owners[i]];
    if (owner >= 0) to.add(owner, from.values[i]);
  }
}

void require_same_columns(const EdgeList& earlier, const EdgeList& more, const InputFile& file) {
  const auto require = [&](bool before, bool now, std::string_view what) {
    if (before == now) return;
    file.refuse("files_differ", 0,
                fmt::format("this file has {}{} and the one before it {}; give all the files the "
                            "same columns",
                            now ? "" : "no ", what, now ? "has none" : "has"));
  };
  require(!earlier.amount.empty(), !more.amount.empty(), "amounts");
  require(!earlier.time.empty(), !more.time.empty(), "times");
  require(earlier.dated, more.dated, "calendar dates");
}

}  // namespace

void CodedColumn::set(Index row, std::string_view text) {
  if (text.empty()) return;
  codes.resize(std::max(codes.size(), row + 1), -1);
  codes[row] = values.add(text);
}

void EdgeList::append(const EdgeList& more, const InputFile& file) {
  const Index first = size();
  if (first > 0 && more.size() > 0) require_same_columns(*this, more, file);
  if (directed && more.directed && directed != more.directed) {
    file.warn("mixed_direction", "only some of the files are directed; all are read as directed");
  }
  directed = std::max(directed, more.directed);
  dated = dated || more.dated;

  std::vector<std::int32_t> numbers(more.ids.size());
  for (Index node = 0; node < more.ids.size(); ++node) numbers[node] = ids.add(more.ids[node]);
  for (Index edge = 0; edge < more.size(); ++edge) {
    source.push_back(numbers[more.source[edge]]);
    target.push_back(numbers[more.target[edge]]);
    origins.add(more.origins.at(edge));
  }
  amount.append(more.amount.span());
  time.append(more.time.span());
  if (!count.empty() || !more.count.empty()) {
    count.resize(first, 1);
    count.append(more.count.span());
    count.resize(size(), 1);
  }
  append_codes(currency, first, more.currency);
  for (const auto& column : more.labels) {
    const auto same = std::ranges::find(labels, column.name, &CodedColumn::name);
    append_codes(same == labels.end() ? labels.emplace_back(column.name) : *same, first, column);
  }
  std::unordered_map<std::string, std::size_t> places;
  for (const auto& attribute : node_attributes) places.emplace(attribute.name, places.size());
  for (const auto& attribute : more.node_attributes) {
    const auto [place, added] = places.emplace(attribute.name, node_attributes.size());
    if (added) node_attributes.push_back({attribute.name, attribute.fallback});
    add_renumbered(node_attributes[place->second], attribute, numbers);
  }
}

void EdgeList::keep(const std::vector<bool>& edges, const std::vector<bool>& nodes) {
  IdTable kept_ids;
  std::vector<std::int32_t> numbers(ids.size(), -1);
  EdgeOrigins kept_origins;
  // Numbered by first appearance, as if the files had held only these edges.
  for (Index edge = 0; edge < size(); ++edge) {
    if (!edges[edge]) continue;
    for (auto* end : {&source[edge], &target[edge]}) {
      if (numbers[*end] < 0) numbers[*end] = kept_ids.add(ids[*end]);
      *end = numbers[*end];
    }
    kept_origins.add(origins.at(edge));
  }
  for (Index node = 0; node < ids.size(); ++node) {
    if (nodes[node] && numbers[node] < 0) numbers[node] = kept_ids.add(ids[node]);
  }
  for (auto* column : {&source, &target, &currency.codes}) keep_marked(*column, edges);
  for (auto* column : {&amount, &count, &time}) keep_marked(*column, edges);
  for (auto& column : labels) keep_marked(column.codes, edges);
  for (auto& attribute : node_attributes) {
    const auto all = std::exchange(attribute, {attribute.name, attribute.fallback});
    add_renumbered(attribute, all, numbers);
  }
  ids = std::move(kept_ids);
  origins = std::move(kept_origins);
}

EdgeList read_graph(InputFile& file, const GraphOptions& options) {
  constexpr std::size_t enough = 256;
  const auto head = trimmed(file.bytes.peek(enough).substr(0, enough));
  if (starts_like_xml(head)) return read_graphml(file, options);
  if (lower_case(head).starts_with("%%matrixmarket")) return read_matrix_market(file);
  return read_delimited_edges(file, options);
}

}  // namespace graphad
