#pragma once

#include "formats/source/records.hpp"
#include "formats/source/source.hpp"

namespace graphad {

/// The rows of a file that says something about ids, such as labels or scores, as text and
/// from any source. In a CSV of our own results, an id loses the apostrophe that guarded it.
class IdRows {
 public:
  /// `ids` are those that the file may name, if any are known.
  IdRows(InputFile& file, const IdTable* ids);

  [[nodiscard]] const Layout& layout() const { return source_->layout(); }
  [[nodiscard]] const Names& names() const { return layout().names; }
  [[nodiscard]] bool has_header() const { return layout().has_header; }
  [[nodiscard]] char separator() const { return layout().separator; }
  [[nodiscard]] Index id_column() const { return id_column_; }
  /// Whether it has the columns of a file of scores.
  [[nodiscard]] bool is_ranking() const;

  void for_each(const std::function<void(std::string_view id, Cells, Index line)>& visit);

 private:
  InputFile& file_;
  const IdTable* ids_;
  std::unique_ptr<Source> source_;
  Index id_column_ = 0;
};

}  // namespace graphad
