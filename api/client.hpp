// What the command and the Python module need beyond the installed headers.
#pragma once

#include <graphad/graphad.hpp>

#include "formats/sink/output_table.hpp"
#include "host/blas_guard.hpp"
#include "host/json.hpp"
#include "host/processors.hpp"
#include "jobs/option_table.hpp"

namespace graphad {

/// "" for the rows that `-o` writes, one of its `table_names`, or a value STEP.PORT that it holds.
/// The table keeps the result alive. Throws Error if there is no such table.
[[nodiscard]] OutputTable table_of(const Result& result, const std::string& name = "");
/// Throws Error if values of its type are no tables.
[[nodiscard]] OutputTable table_of(const Value& value);
/// As `Result::table` does.
void export_table(OutputTable table, ArrowArrayStream* stream, const Context& context);

/// By STEP.PORT: the input, and what the run was asked to keep.
[[nodiscard]] const std::map<std::string, Value>& values_of(const Result& result);

/// Whether the result has rows that neither a file nor standard output has taken.
[[nodiscard]] bool has_unsaved_rows(const Result& result);
[[nodiscard]] bool has_scores(const Result& result);

/// As CSV would hold it, but with no quoting.
[[nodiscard]] std::string plain_cell(const OutputTable::Column& column, Index row);

/// Throws Error if that fails.
void write_standard_output(std::string_view text);

}  // namespace graphad
