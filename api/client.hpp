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

/// What runs the tasks of a run by buckets in other processes. Orders are JSON.
struct Cluster {
  /// Runs an order's tasks, with the letters of the order before, and returns how many there were.
  std::function<Index(const std::string& order)> run;
  std::string parts_folder;  ///< Where they leave the ranking.
};
/// `detect`; or `score` with a model; or `fit`, whose model the result then has. The input's graph
/// is its first rows only, since the tasks read the rest.
[[nodiscard]] Result run_on_cluster(const std::string& command, const Cluster& cluster,
                                    const Input& input, const Options& options,
                                    const Context& context, const Registry& registry);
/// A letter's sender or receiver, and its bytes.
using Letters = std::vector<std::pair<Index, std::string>>;
/// One task of an order. Returns the letters that it posts.
[[nodiscard]] Letters run_cluster_task(const std::string& order, Index task, Letters letters,
                                       const Context& context, const Registry& registry);
/// The task of an order of the kind "read".
void read_cluster_partition(const std::string& order, Index partition, const Data& rows,
                            const Context& context);

/// As CSV would hold it, but with no quoting.
[[nodiscard]] std::string plain_cell(const OutputTable::Column& column, Index row);

/// Throws Error if that fails.
void write_standard_output(std::string_view text);

}  // namespace graphad
