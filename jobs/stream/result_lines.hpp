#pragma once

#include <optional>

#include "formats/sink/text_lines.hpp"

namespace graphad {

/// A stream's results on standard output, in whole lines. Writing waits for a slow reader.
class ResultLines {
 public:
  /// With `receiver`, the results go to that at once, and nothing is written.
  explicit ResultLines(LineFormat format, std::function<void(const OutputTable&)> receiver = {})
      : format_(format), receiver_(std::move(receiver)) {
    if (!receiver_) file_.emplace("-");
  }

  /// The first call fixes the columns; a later one with others throws Error.
  void add(const OutputTable& rows);
  void send();
  /// Returns once what was sent is on the disk, if that is where it goes.
  void sync();
  /// A killed stream may have left half a line at the end of the file that it was appending to.
  /// The resumed one writes that line again.
  void drop_torn_line();

 private:
  LineFormat format_;
  std::function<void(const OutputTable&)> receiver_;
  std::string header_;
  std::string lines_;
  std::optional<OutputFile> file_;
};

}  // namespace graphad
