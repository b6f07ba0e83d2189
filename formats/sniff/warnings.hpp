// Signs, in what was read, that the input does not mean what it seems to. Each warning has a count,
// an example and a remedy, and no remedy is offered that would leave little to look at.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

class TableEncoding;

/// Failed payments, repeated ids of payments, mixed currencies, negative amounts and far-off dates.
void warn_of_odd_payments(const EdgeList& edges, Monitor& monitor);

/// Words for "no account", ids that a program has taken for numbers, and ids that differ only by
/// case, spaces, accents or leading zeros.
void warn_of_odd_ids(const EdgeList& edges, Monitor& monitor);

/// Of the `features` of labelled rows, those whose names say that they were filled in afterwards,
/// unless the user has `kept` them.
void warn_of_telling_names(const TableEncoding& features, const Names& kept, Monitor& monitor);

}  // namespace graphad
