// The tables that a run gives. Each column is named here and nowhere else.
#pragma once

#include "formats/findings/findings.hpp"

namespace graphad {

/// From a row of a table to a row of a value, or to a payment.
using RowOf = std::function<Index(Index)>;

/// id, score, rank, the steps' further columns, reason and verdict. Ranked payments also say who
/// paid whom. The findings must have a ranking.
[[nodiscard]] OutputTable ranks_table(const Findings& findings);

/// A row for each payment of each pattern. The findings must have patterns and their graph.
[[nodiscard]] OutputTable patterns_table(const Findings& findings);

/// Whether values of this type are tables.
[[nodiscard]] bool is_table(const std::string& type);
/// Owns what it refers to.
[[nodiscard]] OutputTable value_table(const Value& value);

/// source, target, amount and time. The outside is blank.
void add_payment_columns(OutputTable& table, const Value& graph, const RowOf& payment_of);
void add_line_column(OutputTable& table, const EdgeOrigins* origins, const RowOf& payment_of);
/// Only if the payments came from several files.
void add_file_column(OutputTable& table, const EdgeOrigins* origins, const RowOf& payment_of);

/// The further columns that the steps gave with their scores.
void add_further_columns(OutputTable& table, const Value& scores, const RowOf& row_of);

/// The edges of the input's graph, with where they came from: for GraphML.
[[nodiscard]] OutputTable edge_attributes_table(const Findings& findings);

}  // namespace graphad
