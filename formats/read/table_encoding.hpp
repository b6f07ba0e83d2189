// How the columns of a table become features, so that new rows can be treated alike.
#pragma once

#include <unordered_map>

#include "formats/read/numbers.hpp"
#include "formats/read/table.hpp"
#include "formats/source/source.hpp"

namespace graphad {

/// A column of numbers is one feature, in which the median stands in for what is missing. A column
/// of text is one 0/1 feature for each of its commonest categories.
class TableEncoding {
 public:
  struct Column {
    std::string name;
    double fill = 0;
    Names categories{};

    [[nodiscard]] TableColumn::Kind kind() const {
      return categories.empty() ? TableColumn::Kind::numbers : TableColumn::Kind::categories;
    }
    [[nodiscard]] Index width() const { return std::max<Index>(1, std::ssize(categories)); }
  };

  /// Leaves out, with a warning, columns that are blank, ids, dates, free text, labels, or a copy
  /// of one of the `labels`; but not those named in `keep`.
  [[nodiscard]] static TableEncoding learn(std::span<const TableColumn> columns, Index rows,
                                           std::span<const LabelsView> labels, const Names& keep,
                                           Monitor& monitor);
  /// From what `save` gave. Throws Error if that is damaged.
  [[nodiscard]] static TableEncoding of(const Arrays& saved);
  [[nodiscard]] Value save() const;

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Null if there is none.
  [[nodiscard]] const Column* find(const std::string& name) const;
  [[nodiscard]] bool uses(const std::string& name) const { return find(name) != nullptr; }
  /// Where each column is among a file's, whatever its case; -1 if it is not there.
  [[nodiscard]] std::vector<Index> places_in(const Names& names) const;
  [[nodiscard]] Texts feature_names() const;

  /// Features from the columns of these names. Warns of missing values and unseen categories.
  [[nodiscard]] Value encode(std::span<const TableColumn> columns,
                             const std::shared_ptr<const Rows>& rows, Monitor& monitor) const;

 private:
  void add(Column column);

  std::vector<Column> columns_;
  std::unordered_map<std::string, std::size_t> places_;
};

/// Encodes the rows of a file one at a time, as they arrive.
class RowEncoder {
 public:
  /// Refuses the file if it lacks one of the columns. Keeps references to `encoding` and `file`.
  RowEncoder(const TableEncoding& encoding, const Names& names, InputFile& file,
             char separator = ',');

  /// Fills one value for each feature, or rejects the row and returns false.
  bool encode(const BatchRow& row, std::span<double> features);

 private:
  const TableEncoding& encoding_;
  InputFile& file_;
  std::vector<Index> places_;
  char separator_;
  NumberReader numbers_;
};

/// The columns that make a row's id; none if the rows are to be numbered from 1.
[[nodiscard]] std::vector<Index> table_id_columns(const Layout& layout, const TableOptions& options,
                                                  InputFile& file);

/// Its name, or "column N" if it has none. A first column with no name holds row numbers.
[[nodiscard]] std::string feature_column_name(const Names& names, Index column);

/// One cell of a column of numbers: NaN if it is missing, and nothing if the row was rejected.
[[nodiscard]] std::optional<double> read_feature(NumberReader& reader, const BatchRow& row,
                                                 Index column, Index position,
                                                 std::string_view name, InputFile& file);

void warn_of_columns_left_out(const Names& names, std::string_view because, Monitor& monitor);

}  // namespace graphad
