// Delimited text cut into records and fields. Knows nothing of headers or of what fields mean.
#pragma once

#include <graphad/arrays.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace graphad {

class InputFile;

struct Record {
  std::uint32_t first = 0;  ///< A position in Records::fields.
  std::uint32_t size = 0;
  Index line = 0;  ///< The physical line on which it starts.
};

struct Records {
  std::vector<std::string_view> fields;
  std::vector<Record> records;

  [[nodiscard]] std::span<const std::string_view> operator[](const Record& record) const {
    return {fields.data() + record.first, record.size};
  }
};

/// Follows RFC 4180, and also takes any line end, padding around fields, and a quote that does not
/// enclose a whole field as an ordinary character. Blank lines give no record.
struct RecordSplitter {
  enum class Fault : std::uint8_t { none, long_field, many_columns };

  char separator = ',';  ///< A space stands for any run of spaces and tabs.
  Index line = 1;        ///< Of the first byte that has not been used.
  bool after_carriage_return = false;
  Fault fault = Fault::none;  ///< A limit that the record on `line` has passed.

  /// Replaces `out` with the records that end in `text`, and returns the number of bytes that they
  /// take up. The fields point into those bytes, in which doubled quotes are undone.
  std::size_t split(std::span<char> text, Records& out);
  /// Refuses the file if a limit was passed, or if `unused` bytes are left `at_end`.
  void require_limits(std::size_t unused, bool at_end, const InputFile& file) const;
};

}  // namespace graphad
