#include "formats/sniff/id_columns.hpp"

#include <set>

#include "formats/read/numbers.hpp"

namespace graphad {
namespace {

Index id_column_by_name(const Layout& layout) {
  return layout.has_header ? id_column_of(layout.names) : -1;
}

bool sample_is_distinct(const Layout& layout, Index column) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(layout.sample, [&](const Names& row) {
    return !row[column].empty() && seen.insert(row[column]).second;
  });
}

bool sample_counts_rows(const Layout& layout) {
  if (layout.sample.size() < 5) return false;
  Index next = layout.sample[0][0] == "0" ? 0 : 1;
  return std::ranges::all_of(layout.sample,
                             [&](const Names& row) { return row[0] == std::to_string(next++); });
}

/// The first of the columns that name the most different `ids` in the sample.
Index column_of_known_ids(const Layout& layout, const IdTable& ids) {
  Index best = 0;
  std::size_t most = 0;
  for (Index column = 0; column < layout.width(); ++column) {
    std::set<std::int32_t> found{-1};
    for (const auto& row : layout.sample) found.insert(ids.find(row[column]));
    if (found.size() <= most || is_label_name(layout.names[column])) continue;
    best = column;
    most = found.size();
  }
  return best;
}

}  // namespace

Index sniff_node_ids(const Layout& layout, const IdTable& nodes) {
  const auto has_nodes = [&](Index column) {
    return std::ranges::any_of(layout.sample,
                               [&](const Names& row) { return nodes.find(row[column]) >= 0; });
  };
  const auto named = id_column_by_name(layout);
  if (named >= 0 && has_nodes(named)) return named;
  for (Index column = 0; column < layout.width(); ++column) {
    const bool may_be_id =
        column == 0 || !layout.mostly(column, is_number) || is_id_name(layout.names[column]);
    if (may_be_id && has_nodes(column) && sample_is_distinct(layout, column)) return column;
  }
  return named;
}

Index sniff_table_ids(const Layout& layout, bool first_is_taken) {
  const auto named = id_column_by_name(layout);
  if (named >= 0 && (plain_name(layout.names[named]) == "id" || sample_is_distinct(layout, named)))
    return named;
  if (first_is_taken || layout.width() < 2 || layout.sample.empty() ||
      !sample_is_distinct(layout, 0))
    return -1;
  const auto is_quantity = [](std::string_view cell) {
    return is_number(cell) || is_in("true false yes no", lower_case(cell));
  };
  return !layout.mostly(0, is_quantity) || sample_counts_rows(layout) ? 0 : -1;
}

Index sniff_list_ids(const Layout& layout, const IdTable* ids) {
  auto column = id_column_by_name(layout);
  if (column < 0)
    column = layout.has_header && ids != nullptr ? column_of_known_ids(layout, *ids) : 0;
  // Past the row numbers that pandas and R put first.
  const auto& names = layout.names;
  return column == 0 && names.size() > 2 && names[0].empty() && is_id_name(names[1]) ? 1 : column;
}

}  // namespace graphad
