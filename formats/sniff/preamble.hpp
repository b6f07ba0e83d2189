// What comes before the table of a delimited file.
#pragma once

#include "formats/sniff/layout.hpp"

namespace graphad {

constexpr std::size_t sample_bytes = 1 << 16;

/// Refuses a file whose first bytes are those of a format that is not read, and names the format.
void refuse_other_formats(InputFile& file);

/// Takes a byte-order mark, comments, blank lines and "sep=;" from the top. Returns the separator
/// that this names, or 0.
[[nodiscard]] char read_preamble(InputFile& file, Layout& layout);

/// Whole lines from the start of what is left of the file: `wanted` of them, if that is within
/// reason. With `least_bytes` of 1 it waits for no more than it needs.
[[nodiscard]] std::string_view peek_lines(ByteSource& bytes, Index wanted, std::size_t least_bytes);

}  // namespace graphad
