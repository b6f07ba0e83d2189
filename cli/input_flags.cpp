#include "cli/command.hpp"

namespace graphad::cli {

std::vector<FlagGroup> input_flags() {
  return {{"Input",
           {{"GRAPH", "/input/graph/path", Flag::texts, "",
             "Edge lists or GraphML; several are joined"},
            {"--table", "/input/table/path", Flag::text, "FILE", "Rows of features, keyed by id"},
            {"--graphs", "/input/graphs/path", Flag::text, "DIR", "A collection of small graphs"},
            {"--labels", "/input/labels/path", Flag::texts, "FILE",
             "id,label; or a bare list of known bad ids"},
            {"--label-column", "/input/labels/column", Flag::texts, "NAME",
             "Take labels from this column"},
            {"--positive", "/input/labels/positive", Flag::text, "CLASS",
             "The bad class, where that is not plain"}}},
          {"Columns of an edge list",
           {{"--source", "/input/graph/source", Flag::texts, "COLUMN", "Who pays"},
            {"--target", "/input/graph/target", Flag::texts, "COLUMN", "Who is paid"},
            {"--amount", "/input/graph/amount", Flag::text, "COLUMN", "The amount or weight"},
            {"--time", "/input/graph/time", Flag::text, "COLUMN", "The date or step number"},
            {"--directed", "/input/graph/directed", Flag::on, "", "Edges have a direction"},
            {"--undirected", "/input/graph/directed", Flag::off, "", "Edges have none"}}}};
}

}  // namespace graphad::cli
