// Columns that grow as their rows are read.
#pragma once

#include "formats/read/growing.hpp"
#include "formats/read/id_table.hpp"

namespace graphad {

/// A column of text with few distinct values. Rows past the end of `codes` are blank.
struct CodedColumn {
  std::string name{};
  IdTable values{};
  Growing<std::int32_t> codes{};  ///< -1 is blank.

  void set(Index row, std::string_view text);
  [[nodiscard]] std::string_view operator[](Index row) const {
    return row < codes.size() && codes[row] >= 0 ? values[codes[row]] : std::string_view{};
  }
  /// Its rows become those from `first` on.
  void append(Index first, const CodedColumn& more);
  /// Keeps the marked rows, and only the values that they have.
  void keep(const std::vector<bool>& rows);
  /// Hands over `rows` codes and the values, as arrays of these names.
  void move_to(Value& value, const std::string& codes_name, const std::string& values_name,
               Index rows);
};

/// Numbers or categories. Rows past the end of either are missing.
struct TableColumn {
  enum class Kind : std::uint8_t { blank, numbers, categories };

  std::string name{};
  Kind kind = Kind::blank;
  Growing<double> numbers{};  ///< NaN is missing.
  CodedColumn categories{};

  [[nodiscard]] double number(Index row) const;
  /// Whether all its values are dates: as text, or as numbers under a name that says so.
  [[nodiscard]] bool holds_dates() const;
  /// Each number becomes the category of its text.
  void make_categories();
  /// Its rows become those from `first` on. Numbers and categories together are categories.
  void append(Index first, TableColumn more);
  /// Moves each row to `places[row]`, or drops it where that is negative.
  void move_rows(std::span<const std::int32_t> places, Index rows);
  /// Hands it over as the arrays `column.NAME` and `categories.NAME`, unless it is blank.
  void move_to(Value& value, Index rows);
};

}  // namespace graphad
