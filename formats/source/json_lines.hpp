#pragma once

#include "formats/source/source.hpp"

namespace graphad {

constexpr const char* json_lines_format = "JSON Lines";

/// Looks no further than it must: more may be slow to come.
[[nodiscard]] bool starts_as_json_lines(ByteSource& bytes);

/// One object on each line. The columns are the keys in the first MiB, or if it is `live` those of
/// the first line and the `wanted` ones. The key "b" inside "a" is the column "a.b". Values are
/// read as the text that a CSV would hold.
[[nodiscard]] std::unique_ptr<Source> json_lines_source(InputFile& file, bool live,
                                                        const Names& wanted);

}  // namespace graphad
