// From what was read to the values that docs/values.md describes.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

/// Takes over the payments of `edges`, but leaves their labels, which are by payment, and their
/// origins, which from now on are by edge too. Without a word from the user or the file, payments
/// are `directed` and other edges are not.
[[nodiscard]] Value graph_value(EdgeList& edges, std::shared_ptr<const Rows> rows,
                                std::optional<bool> directed);

/// The same with every payment as an edge, and with no rows.
[[nodiscard]] Value payments_value(EdgeList& edges, std::optional<bool> directed);

/// For a graph whose `source` and `target` may hold -1. If they do, its arrays become those of all
/// the payments, and the payments with two ends become its edges.
void separate_one_ended(Value& graph);

/// A value of type "table", which takes over the columns as they were read. `order` settles
/// dates that could start with the day or the month.
[[nodiscard]] Value table_value(std::vector<TableColumn> columns, std::shared_ptr<const Rows> rows,
                                DateOrder order, Monitor& monitor);

}  // namespace graphad
