// Moves rows between values, whatever their arrays.
#pragma once

#include <graphad/value.hpp>

namespace graphad::buckets {

using RowList = std::span<const std::int32_t>;

/// Adds the arrays whose names start with `prefix`, with no copy.
void share_all(Value& into, const Value& from, std::string_view prefix = {});

/// Row -1 gives a blank: no text, -1 among 32-bit integers, and else 0.
void take_array(Value& into, const std::string& name, const graphad_array& array, RowList rows);

/// The arrays that have something for each of the value's `count` rows keep only these. The others,
/// such as the names of columns, stay whole.
[[nodiscard]] Value take_rows(const Value& value, Index count, RowList rows);

/// One value's rows after another's. They have the same arrays, and `counts` rows.
[[nodiscard]] Value join_rows(std::span<const Value> parts, std::span<const Index> counts);

/// Changes each cell of an array of 32-bit integers that is not negative.
template <class NumberOf>
void renumber(Value& value, const std::string& name, const NumberOf& number_of) {
  const auto before = value;
  const auto cells = before.matrix<std::int32_t>(name);
  const auto after = value.add_matrix<std::int32_t>(name, cells.rows, cells.columns);
  for (Index i = 0; i < cells.rows; ++i) {
    for (Index j = 0; j < cells.columns; ++j) {
      after(i, j) = cells(i, j) < 0 ? cells(i, j) : std::int32_t(number_of(cells(i, j), j));
    }
  }
}

/// 0, 1, 2 and so on, and then blanks up to `size`.
[[nodiscard]] std::vector<std::int32_t> first_rows(Index count, Index size = 0);

}  // namespace graphad::buckets
