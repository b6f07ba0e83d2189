#include "formats/read/edge_list.hpp"

#include <fmt/core.h>

#include <graphad/frame.hpp>
#include <unordered_map>

#include "formats/arrow/files.hpp"
#include "formats/read/graph_formats.hpp"
#include "formats/read/text.hpp"

namespace graphad {
namespace {

/// Adds the values of those owners that have a new number.
void add_renumbered(Attribute& to, const Attribute& from, std::span<const std::int32_t> numbers) {
  for (Index i = 0; i < from.values.size(); ++i) {
    const auto owner = numbers[from.owners[i]];
    if (owner >= 0) to.add(owner, from.values[i]);
  }
}

void require_same_columns(const EdgeList& earlier, const EdgeList& more) {
  const auto require = [&](bool before, bool now, std::string_view what) {
    if (before == now) return;
    throw Error("files_differ",
                fmt::format("{}: this file has {}{} and the one before it {}; give all the files "
                            "the same columns",
                            more.file, now ? "" : "no ", what, now ? "has none" : "has"));
  };
  require(!earlier.amount.empty(), !more.amount.empty(), "amounts");
  require(!earlier.time.empty(), !more.time.empty(), "times");
  require(earlier.dated, more.dated, "calendar dates");
}

/// For a column that some files lack.
template <class T>
void append_or_fill(Growing<T>& items, Index first, const Growing<T>& more, Index size, T fill) {
  if (items.empty() && more.empty()) return;
  items.resize(first, fill);
  items.append(more.span());
  items.resize(size, fill);
}

template <class Column>
Column& column_named(std::vector<Column>& columns, const std::string& name) {
  const auto same = std::ranges::find(columns, name, &Column::name);
  return same == columns.end() ? columns.emplace_back(name) : *same;
}

auto edge_reader_for(InputFile& file) {
  constexpr std::size_t enough = 256;
  // Parquet's bytes are in no encoding, so they must not be decoded.
  const auto head = holds_arrow(file) ? "" : trimmed(file.bytes.peek(enough).substr(0, enough));
  auto* read = read_edge_table;
  if (file.data != nullptr && file.data->nodes) read = read_listed_graph;
  if (starts_like_xml(head)) read = read_graphml;
  if (starts_like_matrix_market(head)) read = read_matrix_market;
  return read;
}

}  // namespace

void EdgeList::append(EdgeList more, Monitor& monitor) {
  const Index first = size();
  if (first > 0 && more.size() > 0) require_same_columns(*this, more);
  if (directed && more.directed && directed != more.directed) {
    monitor.warn("mixed_direction",
                 more.file + ": only some of the files are directed; all are read as directed");
  }
  directed = std::max(directed, more.directed);
  dated = dated || more.dated;
  filtered += more.filtered;

  std::vector<std::int32_t> numbers(more.ids.size());
  for (Index node = 0; node < more.ids.size(); ++node) numbers[node] = ids.add(more.ids[node]);
  const auto number_of = [&](std::int32_t end) { return end == outside ? end : numbers[end]; };
  for (Index edge = 0; edge < more.size(); ++edge) {
    source.push_back(number_of(more.source[edge]));
    target.push_back(number_of(more.target[edge]));
    origins.add(more.origins.at(edge));
  }
  amount.append(more.amount.span());
  time.append(more.time.span());
  append_or_fill(count, first, more.count, size(), 1.0);
  append_or_fill(entry, first, more.entry, size(), Entry::none);
  currency.append(first, more.currency);
  for (const auto& column : more.labels) column_named(labels, column.name).append(first, column);
  for (auto& column : more.columns) {
    auto& same = column_named(columns, column.name);
    same.append(first, std::move(column));
  }
  // A column that only some files could keep would tell those files apart, and nothing else.
  std::ranges::move(more.columns_left_out, std::back_inserter(columns_left_out));
  std::erase_if(columns, [&](const TableColumn& column) {
    return std::ranges::count(columns_left_out, column.name) > 0;
  });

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
      if (*end == outside) continue;
      if (numbers[*end] < 0) numbers[*end] = kept_ids.add(ids[*end]);
      *end = numbers[*end];
    }
    kept_origins.add(origins.at(edge));
  }
  for (Index node = 0; node < ids.size(); ++node) {
    if (nodes[node] && numbers[node] < 0) numbers[node] = kept_ids.add(ids[node]);
  }
  for (auto* column : {&source, &target}) column->keep(edges);
  for (auto* column : {&amount, &count, &time}) column->keep(edges);
  entry.keep(edges);
  currency.keep(edges);
  for (auto& column : labels) column.codes.keep(edges);
  for (auto& column : columns) {
    column.numbers.keep(edges);
    column.categories.keep(edges);
  }
  for (auto& attribute : node_attributes) {
    const auto all = std::exchange(attribute, {attribute.name, attribute.fallback});
    add_renumbered(attribute, all, numbers);
  }
  ids = std::move(kept_ids);
  origins = std::move(kept_origins);
}

std::vector<bool> EdgeList::isolated_nodes() const {
  std::vector<bool> isolated(ids.size(), true);
  for (const auto* ends : {&source, &target}) {
    for (const auto end : ends->span()) {
      if (end != outside) isolated[end] = false;
    }
  }
  return isolated;
}

EdgeList read_edge_file(InputFile& file, const GraphOptions& options) {
  auto edges = edge_reader_for(file)(file, options);
  edges.file = file.bytes.name();
  for (const auto& attribute : edges.node_attributes) file.report.columns.push_back(attribute.name);
  return edges;
}

void read_edge_file_in_parts(InputFile& file, const GraphOptions& options, Index rows,
                             const OnEdges& on_part) {
  if (edge_reader_for(file) != read_edge_table) {
    file.refuse("cannot_run_by_buckets", 0,
                "is no table of payments, and --memory reads only those, such as CSV or Parquet");
  }
  read_edge_table_in_parts(file, options, rows, on_part);
}

EdgeList read_graph(InputFile& file, const GraphOptions& options) {
  std::vector<EdgeList> files;
  files.push_back(read_edge_file(file, options));
  return join_edge_files(std::move(files), file.monitor);
}

void settle_direction(EdgeList& edges, Index directed, Index undirected, const InputFile& file) {
  if (directed + undirected > 0) edges.directed = directed > 0;
  if (directed == 0 || undirected == 0) return;
  file.warn("mixed_direction",
            fmt::format("the graph is read as directed, and its {} from source to target; "
                        "--undirected drops all direction",
                        counted(undirected, "undirected edge")));
}

}  // namespace graphad
