#pragma once

#include "formats/read/columns.hpp"
#include "formats/read/numbers.hpp"
#include "formats/sniff/schema.hpp"
#include "formats/source/source.hpp"

namespace graphad {

/// Collects the columns of a file of payments that have no role. No cell makes its row bad: a
/// column holds numbers until a cell is none, and categories from then on.
class FurtherColumns {
 public:
  /// Leaves out columns that are dropped, nested or unnamed, and those whose name says that they
  /// hold labels, since a step that saw them would learn the answer.
  FurtherColumns(const Source& source, const Schema& schema, const GraphOptions& options);

  [[nodiscard]] bool empty() const { return columns_.empty(); }
  void add(const Batch& batch, std::span<const std::int32_t> rows);
  /// Numbers that could have either decimal mark take this one.
  [[nodiscard]] std::vector<TableColumn> release(DecimalMark mark) &&;

  /// Also free text, which is given up once it has shown itself as such.
  Names left_out;

 private:
  struct Collected {
    Index place;
    TableColumn column;
    NumberReader numbers;
    bool kept;  ///< The user asked for it.
    Index filled = 0;
    bool given_up = false;
  };

  void add_cell(Collected& to, const BatchColumn& cells, Index row, Index position);
  void settle_numbers(Collected& of, DecimalMark mark) const;

  const Source& source_;
  std::vector<Collected> columns_;
  std::string buffer_;
  Index size_ = 0;
};

}  // namespace graphad
