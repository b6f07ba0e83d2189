#pragma once

#include "formats/source/source.hpp"

namespace graphad {

/// Delimited text. Comments, empty rows and repeats of the header are passed over, and a row of the
/// wrong width is bad. So is a live row that is not UTF-8; a whole file is refused for that.
[[nodiscard]] std::unique_ptr<Source> text_source(InputFile& file, const Expected& expected);

/// An edge list whose third column is a Python dictionary. The keys follow the two ends as columns.
[[nodiscard]] std::unique_ptr<Source> networkx_source(std::unique_ptr<Source> text,
                                                      const Names& wanted);

}  // namespace graphad
