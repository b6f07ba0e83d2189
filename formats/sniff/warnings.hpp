// Signs, in what was read, that the input does not mean what it seems to. Each warning has a count,
// an example and a remedy, and no remedy is offered that would leave little to look at.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

/// Failed payments, repeated ids of payments, account numbers that banks share, mixed currencies,
/// negative amounts and far-off dates.
void warn_of_odd_payments(const EdgeList& edges, Monitor& monitor);

/// Words for "no account", ids that a program has taken for numbers, and ids that differ only by
/// case, spaces, accents or leading zeros.
void warn_of_odd_ids(const EdgeList& edges, Monitor& monitor);

/// `id` in quotes, for a message that it matches nothing; and with it one of `ids` that differs
/// only in these ways, as an accent does that is written as a character of its own.
[[nodiscard]] std::string unmatched_id(std::string_view id, const IdTable& ids);

/// A column of debits and credits that the first rows did not show to be one.
void warn_of_unused_side(const EdgeList& edges, Monitor& monitor);

/// Of the columns beside a label, those whose names say that they were filled in after the verdict,
/// unless the user has `kept` them.
void warn_of_telling_names(std::span<const TableColumn> columns, const Names& kept,
                           Monitor& monitor);

}  // namespace graphad
