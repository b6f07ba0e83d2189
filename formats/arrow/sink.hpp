// Tables as Parquet and Arrow IPC files, through the optional module arrow.so.
#pragma once

#include "formats/arrow/module.hpp"
#include "formats/sink/output_file.hpp"
#include "formats/sink/output_table.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// The columns have the types that `export_table` gives them.
void write_arrow_file(OutputFile& file, ArrowFormat format, const OutputTable& table,
                      const Workers& workers);

}  // namespace graphad
