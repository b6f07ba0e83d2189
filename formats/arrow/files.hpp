// Parquet and Arrow IPC files as sources, through the optional module arrow.so.
#pragma once

#include "formats/source/source.hpp"

namespace graphad {

/// Whether it is a folder, or starts as a Parquet or Arrow IPC file does.
[[nodiscard]] bool holds_arrow(InputFile& file);

/// Reads a file for which `holds_arrow` is true. A folder's parts are read in the order of their
/// names, with part-2 before part-10. A pipe is first read to its end.
[[nodiscard]] std::unique_ptr<Source> arrow_file_source(InputFile& file);

}  // namespace graphad
