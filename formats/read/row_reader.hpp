#pragma once

#include "formats/read/records.hpp"
#include "formats/sniff/layout.hpp"

namespace graphad {

/// A row of data: one cell for each column of the layout.
using Cells = std::span<const std::string_view>;

/// Joins cells with "_". One that is already in an earlier part is escaped, so ids stay distinct.
void append_id(std::string& id, std::span<const Index> parts, Cells cells);

/// Rows with the bytes that they point into.
struct RowBlock : Records {
  std::vector<char> bytes;
};

/// The records of a file whose separator is known, a block at a time.
class RecordReader {
 public:
  /// If it is `live`, a record is handed over as soon as its line ends; otherwise blocks are cut by
  /// size alone, even on a pipe.
  RecordReader(InputFile& file, char separator, Index first_line = 1, bool live = false)
      : file_(file), splitter_{separator, first_line}, live_(live) {}

  /// False at the end. A block may be empty.
  bool next(RowBlock& block);

 private:
  InputFile& file_;
  RecordSplitter splitter_;
  bool live_;
  std::string unused_;
  bool ended_ = false;
};

using RowVisitor = std::function<void(Cells, Index line)>;

/// Visits every record, whatever its width.
void for_each_line(InputFile& file, char separator, const RowVisitor& visit);

/// The rows of a delimited file, a block at a time. Comments, empty rows and repeats of the header
/// are passed over, and a row of the wrong width is rejected.
class RowReader {
 public:
  RowReader(InputFile& file, const Expected& expected);

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// False at the end. A block may be empty.
  bool next(RowBlock& block);

  /// Visits all the rows, except that a last one of totals is left out with a warning.
  void for_each(const RowVisitor& visit);

  /// Whether the first filled cell says "Total" or the like.
  [[nodiscard]] static bool is_totals(Cells cells);
  void count_totals(Index line);

 private:
  bool keep_unusual(RowBlock& block, Record& record);

  InputFile& file_;
  Layout layout_;
  RecordReader records_;
  Index least_width_ = 0;
  Index frame_rows_read_ = 0;
};

}  // namespace graphad
