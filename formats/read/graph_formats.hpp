// The readers that `read_edge_file` chooses from.
#pragma once

#include "formats/read/edge_list.hpp"
#include "formats/source/source.hpp"

namespace graphad {

/// A table with a row for each edge, in any format that is a Source.
[[nodiscard]] EdgeList read_edge_table(InputFile& file, const GraphOptions& options);
void read_edge_table_in_parts(InputFile& file, const GraphOptions& options, Index rows,
                              const OnEdges& on_part);

/// Adds the edges of a graph format to `edges`, which may have nodes already. The source has their
/// two ends, and then their attributes.
void read_edge_attributes(Source& source, const GraphOptions& options, EdgeList& edges);

/// A coordinate or dense matrix. Nodes are named 1 to n, and each stored entry is an edge.
[[nodiscard]] EdgeList read_matrix_market(InputFile& file, const GraphOptions& options);
[[nodiscard]] bool starts_like_matrix_market(std::string_view head);

/// Nested graphs are flattened, and hyperedges are left out with a warning.
[[nodiscard]] EdgeList read_graphml(InputFile& file, const GraphOptions& options);
[[nodiscard]] bool starts_like_xml(std::string_view head);

/// For `file.data` that lists its nodes. It is read as the same graph in GraphML would be.
[[nodiscard]] EdgeList read_listed_graph(InputFile& file, const GraphOptions& options);

}  // namespace graphad
