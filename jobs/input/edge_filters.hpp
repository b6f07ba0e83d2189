// From the files of a graph to one list of edges, filtered and in one currency.
#pragma once

#include "jobs/input/load.hpp"
#include "jobs/input/options.hpp"

namespace graphad {

/// Opens a path, or the data that it stands for, calls the reader, and notes the file's report.
using ReadFile =
    std::function<void(const std::string& path, const std::function<void(InputFile&)>&)>;

/// What a ReadFile does.
FileReport read_input_file(const std::string& path, const InputOptions& options,
                           const InMemory& memory, Monitor& monitor,
                           const std::function<void(InputFile&)>& reader);

/// Reads and joins the graph's files, and keeps the edges of the period that have no `ignored` end,
/// which it also reads. A node goes with its last edge. A date with no clock as `until` includes
/// that day.
[[nodiscard]] EdgeList read_edges(const InputOptions& options, const ReadFile& read,
                                  IdTable& ignored, Monitor& monitor);

/// The same for a graph too large to hold: hands over about `rows` payments at a time. Refuses what
/// only the whole could settle.
void read_edges_in_parts(const InputOptions& options, Index rows, const ReadFile& read,
                         Monitor& monitor, const OnEdges& on_part);
[[noreturn]] void refuse_late_kinds();

/// Tells of a name in --drop, --keep or --category that none of the `files` has as a column: with
/// an Error where a table would be read wrongly for it, and else with a warning.
void require_flagged_columns(const InputOptions& options, std::span<const FileReport> files,
                             Monitor& monitor);

struct Moment {
  double time;
  bool is_day;  ///< It was a date with no clock.
};
/// What a flag such as --since says: a date if the input's times are `dated`, else a step.
[[nodiscard]] Moment parse_moment(const std::string& text, std::string_view flag, bool dated,
                                  DateOrder order);

/// The rate of each currency, by its name in lower case.
[[nodiscard]] std::map<std::string, double> read_rates(InputFile& file);

}  // namespace graphad
