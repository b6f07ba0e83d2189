#pragma once

#include "formats/write/findings.hpp"
#include "formats/write/scores.hpp"

namespace graphad {

/// One record for each payment of each pattern: pattern, kind, score, line, source, target, amount,
/// time; then `transaction` if the input has ids, and `file` if it came from several.
/// The findings must have patterns and the graph that they were found in.
void write_patterns(OutputFile& file, RecordFormat format, const Findings& findings,
                    const Workers& workers);

}  // namespace graphad
