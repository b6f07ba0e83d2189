// Rows on their way in, column by column and in the types that their format gave them.
#pragma once

#include <cmath>
#include <graphad/arrays.hpp>
#include <memory>
#include <string>
#include <vector>

namespace graphad {

enum class ColumnType : std::uint8_t {
  text,
  number,
  integer,
  time,      ///< Unix seconds.
  category,  ///< Truth values too, as "false" and "true".
  nested,    ///< Lists, records or bytes. It has no cells: a role refuses it, else it is left out.
};

/// Whether it is written, and named as an id, just as an integer is.
[[nodiscard]] inline bool is_integer(double number) {
  return std::abs(number) < 1e18 && double(Index(number)) == number;
}

/// One column of a batch. Only the members of its type are set.
struct BatchColumn {
  ColumnType type = ColumnType::text;

  /// Text, in UTF-8: row i is `texts[i * stride]`, and "" is null.
  const std::string_view* texts = nullptr;
  Index stride = 1;

  /// Number and time. NaN is null.
  std::span<const double> numbers{};

  std::span<const std::int64_t> integers{};
  std::span<const std::uint8_t> nulls{};  ///< Of integers: empty, or 1 where a row has none.

  /// Category: positions in `categories`, which the source has checked. A negative one is null.
  std::span<const std::int32_t> codes{};
  TextView categories{};
  Index dictionary = 0;  ///< Changes whenever `categories` differ from those of the batch before.

  [[nodiscard]] bool is_null(Index row) const {
    if (type == ColumnType::text) return texts[row * stride].empty();
    if (type == ColumnType::integer) return !nulls.empty() && nulls[row] != 0;
    if (type == ColumnType::category) return codes[row] < 0 || categories[codes[row]].empty();
    return type == ColumnType::nested || std::isnan(numbers[row]);
  }
  [[nodiscard]] bool holds_numbers() const {
    return type == ColumnType::number || type == ColumnType::integer;
  }
  /// Of a column of numbers, integers or times.
  [[nodiscard]] double number(Index row) const {
    if (type != ColumnType::integer) return numbers[row];
    return is_null(row) ? std::nan("") : double(integers[row]);
  }
  /// The cell as a program would write it to a CSV, which is also what it is as an id. The result
  /// may point into `buffer`.
  [[nodiscard]] std::string_view text(Index row, std::string& buffer) const {
    return type == ColumnType::text ? texts[row * stride] : printed(row, buffer);
  }

 private:
  [[nodiscard]] std::string_view printed(Index row, std::string& buffer) const;
};

/// A row that its source could not cut into the columns.
struct BadRow {
  Index before = 0;  ///< The row of the batch that follows it.
  Index line = 0;
  std::string fault{};
  std::vector<std::string> cells{};  ///< As far as they could be told apart.
};

/// Stays valid until it is filled again, whatever other batches are read meanwhile.
struct Batch {
  std::vector<BatchColumn> columns{};
  std::vector<Index> lines{};  ///< Of each row. Where a format has no lines, its number from 1.
  std::vector<BadRow> bad_rows{};

  [[nodiscard]] Index size() const { return std::ssize(lines); }

  /// Points the columns at text that lies row after row, with a cell for each of the `types`.
  void set_texts(const std::string_view* cells, std::span<const ColumnType> types) {
    columns.resize(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
      columns[i] = {types[i], lines.empty() ? nullptr : cells + i, std::ssize(types)};
    }
  }

  /// Where the source keeps what the columns point into. It is made on first use, and found again
  /// when the batch comes back to be filled.
  template <class Storage>
  [[nodiscard]] Storage& storage() {
    if (!memory) memory = std::make_shared<Storage>();
    return *static_cast<Storage*>(memory.get());
  }
  std::shared_ptr<void> memory{};
};

struct BatchRow {
  const Batch& batch;
  Index index;

  [[nodiscard]] Index line() const { return batch.lines[index]; }
  [[nodiscard]] const BatchColumn& column(Index place) const { return batch.columns[place]; }
  [[nodiscard]] bool is_null(Index place) const { return column(place).is_null(index); }
  [[nodiscard]] std::string_view text(Index place, std::string& buffer) const {
    return column(place).text(index, buffer);
  }
  [[nodiscard]] std::vector<std::string> texts() const;
  /// Joins cells with "_". One that is already in an earlier part is escaped, so ids stay distinct.
  void append_id(std::string& id, std::span<const Index> parts) const;
};

/// Calls `good` with each BatchRow and `bad` with each BadRow, in the order of the input.
template <class Good, class Bad>
void visit_rows(const Batch& batch, const Good& good, const Bad& bad) {
  Index row = 0;
  for (const auto& bad_row : batch.bad_rows) {
    for (; row < bad_row.before; ++row) good(BatchRow{batch, row});
    bad(bad_row);
  }
  for (const Index size = batch.size(); row < size; ++row) good(BatchRow{batch, row});
}

}  // namespace graphad
