// Rows of CSV or JSON Lines, handed over as soon as their line ends.
#pragma once

#include <optional>

#include "formats/read/row_reader.hpp"

namespace graphad {

/// Unlike RowReader it leaves bad rows to its caller, in their place among the good ones.
class LiveRows {
 public:
  /// `fault` is empty for a good row, which has one cell for each name.
  using Visitor = std::function<void(Cells, Index line, std::string_view fault)>;

  /// Waits for the first line. In JSON Lines its keys name the columns, with `optional_key`, which
  /// that line may lack.
  LiveRows(InputFile& file, Expected::Content content, const std::string& optional_key);

  [[nodiscard]] bool is_json() const { return !records_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// Waits for input and visits the rows that have arrived, which may be none. False at the end.
  bool next(const Visitor& visit);

 private:
  void visit_delimited(Cells cells, Index line, const Visitor& visit);
  /// Adds what has arrived to `text_`; at the end of the input, a last line end.
  void read_text();
  void visit_json(std::string_view line, const Visitor& visit);

  InputFile& file_;
  Layout layout_;
  std::vector<std::string_view> cells_;

  std::optional<RecordReader> records_;
  RowBlock block_;

  std::map<std::string, Index, std::less<>> column_of_key_;
  std::string text_;
  Index line_ = 0;
  bool ended_ = false;
};

}  // namespace graphad
