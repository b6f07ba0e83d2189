// A table on its way out, as an Arrow C stream.
#pragma once

#include <graphad/arrow.h>

#include <memory>

#include "formats/sink/output_table.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// Fills `stream`, whose batches are made as they are asked for. The columns are large_utf8,
/// float64, int64, and timestamps in microseconds and UTC; a blank cell is null. The stream keeps
/// `table` alive, and a batch needs neither of them.
void export_table(std::shared_ptr<const OutputTable> table, Workers workers,
                  ArrowArrayStream* stream);

}  // namespace graphad
