// Delimited text cut into records and fields. Knows nothing of headers or of what fields mean.
#pragma once

#include <functional>
#include <graphad/arrays.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graphad {

class InputFile;

using Cells = std::span<const std::string_view>;

struct Record {
  std::uint32_t first = 0;  ///< A position in Records::fields.
  std::uint32_t size = 0;
  Index line = 0;  ///< The physical line on which it starts.
};

struct Records {
  std::vector<std::string_view> fields;
  std::vector<Record> records;

  [[nodiscard]] Cells operator[](const Record& record) const {
    return {fields.data() + record.first, record.size};
  }
};

/// Follows RFC 4180, and also takes any line end, padding around fields, and a quote that does not
/// enclose a whole field as an ordinary character. Blank lines give no record.
struct RecordSplitter {
  enum class Fault : std::uint8_t { none, long_field, long_record, many_columns };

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

/// Records with the bytes that they point into.
struct RecordBlock : Records {
  std::vector<char> bytes;
};

/// The records of a file whose separator is known, a block at a time.
class RecordReader {
 public:
  /// If it is `live`, a record is handed over as soon as its line ends, and its caller must check
  /// that it is UTF-8. Otherwise blocks are cut by size alone, even on a pipe.
  RecordReader(InputFile& file, char separator, Index first_line = 1, bool live = false)
      : file_(file), splitter_{separator, first_line}, live_(live) {}

  /// False at the end. A block may be empty.
  bool next(RecordBlock& block);

 private:
  InputFile& file_;
  RecordSplitter splitter_;
  bool live_;
  std::string unused_;
  bool ended_ = false;
};

/// Visits every record, whatever its width.
void for_each_line(InputFile& file, char separator,
                   const std::function<void(Cells, Index line)>& visit);

}  // namespace graphad
