#pragma once

#include <map>
#include <optional>

#include "formats/findings/ranking.hpp"
#include "formats/sink/output_table.hpp"
#include "host/json_fwd.hpp"

namespace graphad {

class EdgeOrigins;
struct ModelFile;

/// All that a finished command has to show.
struct Findings {
  bool audit = false;
  std::optional<Ranking> ranking{};  ///< Absent if no step gave scores.
  /// The answer of a command that ranks nothing; or all the ranks, where `ranking` has only the
  /// top. It must own what it refers to.
  std::optional<OutputTable> table{};
  /// Adds to the table of ranks what reviewers wrote in an earlier one.
  std::function<void(OutputTable&)> amend_ranks{};
  /// If not empty, what --report writes in place of a page on the ranking.
  std::string page{};

  /// From the input. Compare `rows` with the ranking's: an audit of several label columns ranks
  /// pairs of a row and a column, whose `parent` is the input's rows.
  std::optional<Value> graph{}, subgraphs{}, labels{};
  std::optional<Value> patterns{};
  std::shared_ptr<const EdgeOrigins> origins{};

  /// By STEP.PORT: all of the input, and what the run was asked to keep.
  std::map<std::string, Value> values{};
  std::shared_ptr<const ModelFile> model{};  ///< If the run was to keep one.

  /// What --summary writes; or the answer of a command such as `evaluate`.
  std::shared_ptr<const Json> summary{};
  std::shared_ptr<const Json> configuration{};  ///< What --print-config prints.
};

}  // namespace graphad
