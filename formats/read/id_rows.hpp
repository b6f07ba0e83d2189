#pragma once

#include <optional>

#include "formats/read/row_reader.hpp"

namespace graphad {

/// The rows of a file that says something about ids, such as labels or scores: delimited text or
/// JSON Lines. In a CSV of our own results, an id loses the apostrophe that guarded it.
class IdRows {
 public:
  /// `ids` are those that the file may name, if any are known.
  IdRows(InputFile& file, const IdTable* ids);

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] bool has_header() const { return !delimited_ || delimited_->layout().has_header; }
  [[nodiscard]] char separator() const { return delimited_ ? delimited_->layout().separator : ','; }
  [[nodiscard]] Index id_column() const { return id_column_; }
  /// Whether it has the columns of a file of scores.
  [[nodiscard]] bool is_ranking() const;

  void for_each(const std::function<void(std::string_view id, Cells, Index line)>& visit);

 private:
  InputFile& file_;
  const IdTable* ids_;
  std::optional<RowReader> delimited_;
  Names names_;
  Index id_column_ = 0;
};

}  // namespace graphad
