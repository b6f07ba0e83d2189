// Puts scores on other rows than those that they were computed for.
#pragma once

#include <graphad/value.hpp>

namespace graphad {

/// Scores of picked rows, on the rows that those were picked from. The others get no score.
[[nodiscard]] Value on_all_rows(Value scores);

/// One row for each pair of a label column and a row, with the column's name in `column.column`.
[[nodiscard]] Value stacked_by_column(const std::vector<std::pair<std::string, Value>>& scores);

}  // namespace graphad
