// Arrow C streams as a Source.
#pragma once

#include <graphad/arrow.h>

#include "formats/source/source.hpp"

namespace graphad {

/// One of the streams that make a table.
struct ArrowPart {
  struct Opened {
    std::shared_ptr<ArrowArrayStream> stream;
    Index rows = -1;  ///< If that is known.
  };

  std::string name;
  /// All columns, or only the one at a position that is not negative. Throws Error.
  std::function<Opened(int column)> open;
  /// Further columns and the one value of each, as folders named `year=2024` give them.
  std::vector<std::pair<std::string, std::string>> constants{};
};

/// The rows of files, one after another. Their columns must have the same names and types, in any
/// order. Each is opened more than once, and none is trusted to hold UTF-8.
[[nodiscard]] std::unique_ptr<Source> arrow_parts_source(InputFile& file, const char* format,
                                                         std::vector<ArrowPart> parts);

/// Takes over a caller's stream, which is then marked as released.
[[nodiscard]] std::unique_ptr<Source> arrow_stream_source(InputFile& file, ArrowArrayStream& stream,
                                                          bool live);

/// Says that a file cannot be read, and what Arrow found.
[[noreturn]] void refuse_damaged_file(std::string_view name, std::string_view fault);

}  // namespace graphad
