// How a delimited file is laid out, found from its first lines.
#pragma once

#include "formats/read/id_table.hpp"
#include "formats/read/input_file.hpp"
#include "formats/sniff/column_names.hpp"

namespace graphad {

constexpr std::size_t sample_rows = 200;

/// What the caller knows before the file is read.
struct Expected {
  enum class Content : std::uint8_t { edges, table, list };
  Content content = Content::edges;
  const IdTable* ids = nullptr;  ///< Ids that the rows may start with, if any are known.
  /// Decide from the first line and hand rows over as they arrive, without waiting for more.
  bool live = false;
};

/// What a typed source says that a column holds. Its sample has numbers with a point, and ISO
/// times.
enum class Stored : std::uint8_t { text, number, time, nested };

struct Layout {
  char separator = ',';
  /// Cells that start and end with ' are read without these, as in the sample.
  bool single_quotes = false;
  bool has_header = false;
  /// One for each column; without a header, "1", "2" and so on. A repeated name gets ".1".
  Names names;
  std::vector<Stored> types;  ///< One for each column; empty for delimited text.
  Names header;               ///< As written.
  Names comments;             ///< The lines above the data that start with # or %.
  /// The third column is a Python dictionary that runs to the end of the line.
  bool dictionary = false;
  /// The first rows below the header, each with one cell for each column.
  std::vector<Names> sample;
  Index first_line = 1;   ///< Of the bytes that are left to read.
  Index header_line = 0;  ///< Of the header, if those bytes start with it.

  [[nodiscard]] Index width() const { return std::ssize(names); }
  /// Whether the sample has values in this column, and more than half of them pass the test.
  [[nodiscard]] bool mostly(Index column, bool (*test)(std::string_view)) const;
};

/// "tab", "spaces", or the character itself.
[[nodiscard]] std::string separator_name(char separator);

/// Sets `names` from `header`.
void name_columns(Layout& layout, Index width);

/// Leaves the file's bytes at the header, or at the first row. Refuses a file that is not delimited
/// text, or that has no rows at all.
[[nodiscard]] Layout read_layout(InputFile& file, const Expected& expected);

/// A line that starts with # or %, or a Markdown fence. Between separators other than blanks, the
/// mark may also start an id: a row of the table's `width` counts as a comment only after "# ".
[[nodiscard]] bool is_comment(std::span<const std::string_view> cells, char separator, Index width);

/// Refuses the file unless `text`, which starts on `line`, is UTF-8.
void require_utf8(std::string_view text, Index line, const InputFile& file);

}  // namespace graphad
