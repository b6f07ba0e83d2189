// How much a pattern matters beyond its shape: the money that it moves, and whether it is routine.
#pragma once

#include "plugins/patterns/searches.hpp"

namespace graphad::patterns {

/// The money that can have gone all the way: the smallest hop of a cycle or a chain, the smaller
/// side of a scatter-gather or a gather-scatter, and otherwise the sum of the payments.
[[nodiscard]] double amount_moved(const GraphView& graph, const Pattern& pattern);

/// The score of a pattern's shape, lowered as far as its payments belong to batch runs, plus the
/// surprise of its amounts: of the smallest hop of a chain, of that for each hop of a cycle, and
/// otherwise of the median payment.
[[nodiscard]] double weighed_score(const Search& search, const Pattern& pattern);

}  // namespace graphad::patterns
