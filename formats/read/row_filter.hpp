#pragma once

#include "formats/read/numbers.hpp"
#include "formats/source/source.hpp"
#include "support/column_test.hpp"

namespace graphad {

/// Applies --where to the cells as they are written, before anything else is asked of a row.
class RowFilter {
 public:
  /// Refuses a file that lacks a column. Keeps a reference to `source`.
  RowFilter(const Names& tests, const Source& source, DecimalMark mark);

  [[nodiscard]] bool empty() const { return tests_.empty(); }
  /// Rejects a row that has text where a test needs a number.
  [[nodiscard]] bool keeps(const BatchRow& row) { return tests_.empty() || passes(row); }

  /// Warns of values that no row has, and of the rows left out. Returns their number.
  Index finish() const;

 private:
  struct Applied {
    ColumnTest test;
    Index place;
    NumberReader numbers;
    std::vector<bool> found;  ///< For each of the test's values.
  };

  bool passes(const BatchRow& row);

  const Source& source_;
  std::vector<Applied> tests_;
  std::string buffer_;
  Index left_out_ = 0;
};

}  // namespace graphad
