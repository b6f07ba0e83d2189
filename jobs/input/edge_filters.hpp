// What is done to the edges once they are read.
#pragma once

#include "jobs/input/options.hpp"

namespace graphad {

/// Keeps the edges of the period that have no `ignored` end. A node goes with its last edge.
/// A date with no clock as `until` includes that day.
void filter_edges(EdgeList& edges, const EdgeFilters& filters, const IdTable& ignored,
                  DateOrder date_order, Monitor& monitor);

/// The rate of each currency, by its name in lower case.
[[nodiscard]] std::map<std::string, double> read_rates(InputFile& file);

/// Multiplies each amount by its currency's rate in the file.
void convert_currencies(EdgeList& edges, InputFile& rates);

/// Ids that look as if a program had taken them for numbers, or had changed an address's case.
void warn_of_damaged_ids(const IdTable& ids, Monitor& monitor);

void warn_of_currencies(const EdgeList& edges, Monitor& monitor);

}  // namespace graphad
