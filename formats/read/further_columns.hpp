#pragma once

#include "formats/read/columns.hpp"
#include "formats/read/numbers.hpp"
#include "formats/sniff/schema.hpp"
#include "formats/source/source.hpp"

namespace graphad {

/// A column of a file of payments that has no role.
struct FurtherColumn {
  std::string name{};
  Index place = 0;
  bool coded = false;  ///< It holds categories, even if they look like numbers.
  bool kept = false;   ///< The user asked for it.
};

/// Without those that are dropped or unnamed. Those that are nested go to `left_out`, and so do
/// those whose name says that they hold labels, since a step that saw them would learn the answer.
[[nodiscard]] std::vector<FurtherColumn> further_columns_of(const Source& source,
                                                            const Schema& schema,
                                                            const GraphOptions& options,
                                                            Names& left_out);

/// For cells that were held as text: numbers if all of them are, and else a copy.
[[nodiscard]] TableColumn typed_column(const FurtherColumn& column, const CodedColumn& texts);

/// Collects the further columns of a file. No cell makes its row bad: a
/// column holds numbers until a cell is none, and categories from then on.
class FurtherColumns {
 public:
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
