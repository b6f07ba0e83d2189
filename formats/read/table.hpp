// A table as its file gave it, before its columns become features.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

class TableEncoding;

struct Table {
  IdTable ids;
  std::vector<TableColumn> columns;
  std::vector<CodedColumn> labels;
  std::vector<CodedColumn> keys;
};

struct TableOptions {
  Names id{};             ///< Several columns make one id. Empty: found, or the rows are numbered.
  Names label_columns{};  ///< Kept as labels, where the table has them.
  Names key_columns{};    ///< Kept as the keys of links or owners, likewise.
  Names drop{};
  Names keep{};                             ///< Features, whatever they look like.
  Names categories{};                       ///< Read as text, even if they hold numbers.
  Names where{};                            ///< As ColumnTest.
  const IdTable* nodes = nullptr;           ///< Of the graph that the table describes.
  const TableEncoding* encoding = nullptr;  ///< Then only its columns are read, as it reads them.
};

[[nodiscard]] Table read_table(InputFile& file, const TableOptions& options);

/// The columns and labels among a graph's node attributes; `ids` stays empty. What only says how a
/// node is drawn is left out.
[[nodiscard]] Table table_of(std::span<const Attribute> attributes, Index nodes,
                             const TableOptions& options, Monitor& monitor);

/// 1 for true or yes, 0 for false or no, else NaN.
[[nodiscard]] double parse_truth(std::string_view text);
/// Like `means_missing`, but "none" and "unknown" are categories.
[[nodiscard]] bool is_missing_category(std::string_view text);

}  // namespace graphad
