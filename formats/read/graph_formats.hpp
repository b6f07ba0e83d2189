// The readers that `read_graph` chooses from.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

[[nodiscard]] EdgeList read_delimited_edges(InputFile& file, const GraphOptions& options);

/// A coordinate or dense matrix. Nodes are named 1 to n, and each stored entry is an edge.
[[nodiscard]] EdgeList read_matrix_market(InputFile& file);

/// Nested graphs are flattened, and hyperedges are left out with a warning.
[[nodiscard]] EdgeList read_graphml(InputFile& file, const GraphOptions& options);
[[nodiscard]] bool starts_like_xml(std::string_view head);

struct Data;

/// For a graph in memory that has `nodes`. `file.frame` holds its edges.
[[nodiscard]] EdgeList read_frame_graph(InputFile& file, const Data& graph,
                                        const GraphOptions& options);

}  // namespace graphad
