#pragma once

#include <filesystem>

#include "formats/read/edge_list.hpp"

namespace graphad {

/// Many small graphs, with the arrays of a `subgraphs` value.
struct Collection {
  IdTable ids;
  Value arrays;
  std::vector<CodedColumn> labels;
  std::vector<FileReport> files;
};

/// Reads the TU format if the folder has a file NAME_A.txt, with graphs named from 1. Otherwise
/// each file but the `excluded` is a graph, named as the file is without its extensions.
[[nodiscard]] Collection read_collection(const std::filesystem::path& folder, const Names& excluded,
                                         const GraphOptions& graph_options,
                                         const ReadOptions& options, Monitor& monitor);

}  // namespace graphad
