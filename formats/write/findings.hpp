#pragma once

#include <optional>

#include "formats/write/ranking.hpp"
#include "host/json_fwd.hpp"

namespace graphad {

class EdgeOrigins;

/// All that a finished run has to show.
struct Findings {
  bool audit = false;
  std::optional<Ranking> ranking{};  ///< Absent if no step gave scores.
  /// From the input. Compare `rows` with the ranking's: an audit of several label columns ranks
  /// pairs of a row and a column, whose `parent` is the input's rows.
  std::optional<Value> graph{}, subgraphs{}, labels{};
  std::optional<Value> patterns{};
  std::shared_ptr<const EdgeOrigins> origins{};
  std::shared_ptr<const Json> summary{};        ///< What --summary writes.
  std::shared_ptr<const Json> configuration{};  ///< What --print-config prints.
};

}  // namespace graphad
