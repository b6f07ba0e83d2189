#include "jobs/blank_scores.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace graphad {

void warn_if_scores_are_blank(const Ranking& ranking, bool has_labels, Monitor& monitor) {
  const auto score = ranking.scores.vector("score");
  const auto is_blank = [&](Index row) { return std::isnan(score[row]); };
  const auto queue = std::span(ranking.order).first(ranking.queue);
  if (queue.empty() || !std::ranges::all_of(queue, is_blank)) return;

  if (!std::ranges::all_of(ranking.order, is_blank)) {
    monitor.warn("blank_scores",
                 "only the labelled rows got a score, as this method looks for wrong labels; run "
                 "it with `graphad audit`, or choose another from `graphad plugins`");
  } else if (has_labels) {
    monitor.warn("blank_scores",
                 "no row got a score; check that the columns vary, and that the labels name rows "
                 "of this input");
  } else {
    monitor.warn("blank_scores",
                 "no row got a score; a method that looks for wrong labels needs them, so give "
                 "--labels, or choose another from `graphad plugins`");
  }
}

}  // namespace graphad
