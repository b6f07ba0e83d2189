// Rows on their way in, column by column and in the types that their format gave them.
#pragma once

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

  [[nodiscard]] bool is_null(Index row) const;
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

  /// Where the source keeps what the columns point into. It is made on first use, and found again
  /// when the batch comes back to be filled.
  template <class Storage>
  [[nodiscard]] Storage& storage() {
    if (!memory) memory = std::make_shared<Storage>();
    return *static_cast<Storage*>(memory.get());
  }
  std::shared_ptr<void> memory{};
};

}  // namespace graphad
