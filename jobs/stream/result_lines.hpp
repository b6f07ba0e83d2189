#pragma once

#include "formats/sink/text_lines.hpp"

namespace graphad {

/// A stream's results on standard output, in whole lines. Writing waits for a slow reader.
class ResultLines {
 public:
  explicit ResultLines(LineFormat format) : format_(format) {}

  /// The first call fixes the columns; a later one with others throws Error.
  void add(const OutputTable& rows);
  void send();

 private:
  LineFormat format_;
  std::string header_;
  std::string lines_;
  OutputFile file_{"-"};
};

}  // namespace graphad
