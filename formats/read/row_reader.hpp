#pragma once

#include "formats/sniff/layout.hpp"
#include "formats/source/records.hpp"

namespace graphad {

/// A row of data: one cell for each column of the layout.
using Cells = std::span<const std::string_view>;

/// Joins cells with "_". One that is already in an earlier part is escaped, so ids stay distinct.
void append_id(std::string& id, std::span<const Index> parts, Cells cells);

using RowBlock = RecordBlock;
using RowVisitor = std::function<void(Cells, Index line)>;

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
