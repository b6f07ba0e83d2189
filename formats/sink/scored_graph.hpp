#pragma once

#include "formats/findings/findings.hpp"
#include "formats/sink/output_file.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// GraphML: the rows that the scores file would list, with its columns as attributes, and the
/// input's edges among them. The findings must have a ranking. Throws Error if an id has several
/// scores. XML cannot hold most control characters, so those are spelt out, as in \u001b.
void write_scored_graph(OutputFile& file, const Findings& findings, const Workers& workers);

}  // namespace graphad
