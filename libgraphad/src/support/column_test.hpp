// A test on one column, as --where and rules write it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graphad {

struct ColumnTest {
  enum class Comparison : std::uint8_t { one_of, none_of, above, at_least, below, at_most };

  std::string column{};
  Comparison comparison = Comparison::one_of;
  std::vector<std::string> values{};  ///< As written, without spaces around them. "" is a blank.
  std::vector<double> numbers{};      ///< Of each value, or NaN.

  /// COLUMN=A,B or COLUMN!=A,B, or COLUMN>=N and likewise with >, <= and <. A value in double
  /// quotes may hold commas. Throws Error "bad_where".
  [[nodiscard]] static ColumnTest parse(std::string_view text);

  [[nodiscard]] bool compares_size() const { return comparison > Comparison::none_of; }

  /// The position of the cell among `values`, or -1. ASCII letters match in either case, and 5.0
  /// matches 5, but 007 does not match 7.
  [[nodiscard]] int find(std::string_view cell) const;

  /// A cell that is not a plain number is neither above nor below anything.
  [[nodiscard]] bool holds(std::string_view cell) const;
  /// NaN is a blank.
  [[nodiscard]] bool holds(double number) const;
};

}  // namespace graphad
