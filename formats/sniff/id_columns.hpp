// Which column of a table or a list holds its rows' ids.
#pragma once

#include "formats/sniff/layout.hpp"

namespace graphad {

/// Of a table that describes a graph's `nodes`; -1 if neither names nor values say.
[[nodiscard]] Index sniff_node_ids(const Layout& layout, const IdTable& nodes);

/// Of a table that stands alone; -1 if its rows are to be numbered. `first_is_taken` says that the
/// first column is a label, or a feature of a model.
[[nodiscard]] Index sniff_table_ids(const Layout& layout, bool first_is_taken);

/// Of labels, or another list about `ids`, which may be null.
[[nodiscard]] Index sniff_list_ids(const Layout& layout, const IdTable* ids);

}  // namespace graphad
