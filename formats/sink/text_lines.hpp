// Tables as lines of CSV or JSON Lines.
#pragma once

#include "formats/sink/output_file.hpp"
#include "formats/sink/output_table.hpp"
#include "support/parallel.hpp"

namespace graphad {

enum class LineFormat { csv, json_lines };

/// The column names, if the format has a line for them.
void append_header(std::string& lines, LineFormat format, const OutputTable& table);
void append_rows(std::string& lines, LineFormat format, const OutputTable& table, Index begin,
                 Index end);

/// Formats a few blocks of rows at a time, in parallel.
void write_lines(OutputFile& file, LineFormat format, const OutputTable& table,
                 const Workers& workers);

/// A cell as CSV would hold it, but with no quoting.
[[nodiscard]] std::string cell_text(const OutputTable::Column& column, Index row);

}  // namespace graphad
