#pragma once

#include "formats/findings/ranking.hpp"
#include "host/monitor.hpp"

namespace graphad {

/// Warns if the queue has rows and none has a score, and says what would give them one.
void warn_if_scores_are_blank(const Ranking& ranking, bool has_labels, Monitor& monitor);

}  // namespace graphad
