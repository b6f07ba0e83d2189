#pragma once

#include <filesystem>
#include <graphad/arrays.hpp>

namespace graphad {

enum class RecordFormat { csv, json_lines };

/// JSON Lines for .jsonl and .ndjson, else CSV.
[[nodiscard]] RecordFormat record_format_of(const std::filesystem::path& path);

/// Builds the lines of a table, cell by cell, in either format.
class RecordWriter {
 public:
  RecordWriter(RecordFormat format, const std::vector<std::string>& columns)
      : format_(format), columns_(columns) {}

  /// Adds the column names, if the format has a line for them.
  void header();
  void text(std::string_view cell);
  /// NaN is a blank, or null.
  void number(double cell);
  /// A cell of a one-column array of any type.
  void cell(const graphad_array& array, Index row);

  /// The lines so far; a line ends by itself after its last column.
  std::string lines;

 private:
  void open_cell();
  void close_cell();

  RecordFormat format_;
  const std::vector<std::string>& columns_;
  std::size_t column_ = 0;
};

}  // namespace graphad
