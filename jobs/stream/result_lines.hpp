#pragma once

#include <optional>

#include "formats/write/output_file.hpp"
#include "formats/write/record_writer.hpp"

namespace graphad {

/// A stream's results on standard output, in whole lines. Writing waits for a slow reader.
class ResultLines {
 public:
  explicit ResultLines(RecordFormat format) : format_(format) {}

  /// The first call fixes the columns; a later one with others throws Error.
  [[nodiscard]] RecordWriter& with_columns(const std::vector<std::string>& columns);
  void send();

 private:
  RecordFormat format_;
  std::vector<std::string> columns_;
  std::optional<RecordWriter> writer_;
  OutputFile file_{"-"};
};

}  // namespace graphad
