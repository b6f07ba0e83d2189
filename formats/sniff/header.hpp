// Where a delimited file's table starts, and whether its first row names the columns.
#pragma once

#include "formats/sniff/separators.hpp"

namespace graphad {

/// Passes over a title and export details: the row that has most known names, else the first full
/// one.
[[nodiscard]] std::size_t first_table_row(const SeparatorTrial& trial);

/// `below` has the rows under `top` as its sample. Warns where an edge list leaves it unclear.
[[nodiscard]] bool is_header(const SampleRow& top, const Layout& below, const Expected& expected,
                             const InputFile& file);

/// The names in a comment, as NumPy, SNAP and Zeek write them; else none.
[[nodiscard]] Names header_in_comments(const Layout& layout, Index width);

}  // namespace graphad
