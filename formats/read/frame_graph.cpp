// A graph in memory that lists its nodes. It is read as the same graph in GraphML would be.
#include <fmt/core.h>

#include "formats/read/edge_values.hpp"
#include "formats/read/frame_cells.hpp"
#include "formats/read/graph_formats.hpp"

namespace graphad {
namespace {

void add_listed_nodes(const Frame& nodes, const InputFile& file, EdgeList& edges) {
  const Index count = frame_height(nodes, file);
  for (Index node = 0; node < count; ++node) {
    const auto id = frame_id(nodes, node);
    if (id.empty()) file.refuse("bad_frame", 0, "a node's id is blank; give it one");
    if (edges.ids.add(id) == node) continue;
    file.refuse("bad_frame", 0,
                fmt::format("two nodes have the id {}; ids must differ as text", in_quotes(id)));
  }
  for (const auto& column : nodes.columns) {
    file.monitor.progress();
    auto& attribute = edges.node_attributes.emplace_back(column.name);
    for (Index node = 0; node < count; ++node) {
      const auto text = frame_text(column, node);
      if (!text.empty()) attribute.add(node, text);
    }
  }
}

}  // namespace

EdgeList read_frame_graph(InputFile& file, const Data& graph, const GraphOptions& options) {
  EdgeList edges;
  add_listed_nodes(*graph.nodes, file, edges);
  RowReader rows(file, {Expected::Content::edges});
  auto names = rows.layout().names;
  if (names.size() < 2) file.refuse("bad_frame", 0, "the edges need a source and a target");
  names[0] = "source";
  names[1] = "target";

  EdgeValues values(file, names, attribute_columns(names, options, file), options,
                    {.plain_numbers = true, .optional_amount = true}, edges);
  for (RowBlock block; rows.next(block);) {
    for (const auto& record : block.records) {
      const auto cells = block[record];
      if (cells[0].empty() || cells[1].empty()) {
        file.reject(record.line, "the edge lacks a source or a target");
      } else if (values.add(cells, record.line)) {
        edges.source.push_back(edges.ids.add(cells[0]));
        edges.target.push_back(edges.ids.add(cells[1]));
      }
    }
  }
  values.finish();
  edges.directed = graph.directed;
  return edges;
}

}  // namespace graphad
