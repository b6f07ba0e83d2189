#include "formats/report/curves.hpp"

#include <cmath>

#include "support/statistics.hpp"

namespace graphad::report {

Histogram histogram_of(const Ranking& ranking, Index alerts) {
  constexpr Index bins = 60;
  const auto scores = ranking.scores.vector("score");
  Histogram histogram{HUGE_VAL, -HUGE_VAL, std::vector<Index>(bins), std::vector<Index>(bins)};
  for (const double score : scores) {
    if (!std::isfinite(score)) continue;
    histogram.low = std::min(histogram.low, score);
    histogram.high = std::max(histogram.high, score);
  }
  if (histogram.low > histogram.high) histogram.low = histogram.high = 0;

  // Halves, since the difference of two finite scores may overflow.
  const double range = histogram.high / 2 - histogram.low / 2;
  const auto count = [&](std::vector<Index>& counts, double score) {
    if (!std::isfinite(score)) return;
    const double place = range > 0 ? (score / 2 - histogram.low / 2) / range : 0;
    ++counts[std::min(bins - 1, Index(place * bins))];
  };
  for (const double score : scores) count(histogram.counts, score);
  for (Index i = 0; i < alerts; ++i) count(histogram.listed, scores[ranking.order[i]]);
  return histogram;
}

Yield yield_of(const Ranking& ranking, const LabelsView& truth) {
  const bool only_bad = std::ranges::all_of(
      truth.label, [&](auto label) { return label < 0 || label == truth.positive; });
  const auto score_of = ranking.scores.vector("score");
  std::vector<double> scores;
  std::vector<std::uint8_t> is_bad;
  for (const auto row : std::span(ranking.order).first(ranking.queue)) {
    if (truth.label[row] < 0 && !only_bad) continue;
    scores.push_back(std::isnan(score_of[row]) ? -HUGE_VAL : score_of[row]);
    is_bad.push_back(truth.label[row] == truth.positive ? 1 : 0);
  }

  Yield yield{std::ssize(scores), std::ranges::count(is_bad, 1), average_precision(scores, is_bad),
              roc_auc(scores, is_bad)};
  Index hits = 0;
  std::pair<Index, Index> last{0, 0};
  for (Index read = 1; read <= yield.rows; ++read) {
    hits += is_bad[read - 1];
    if (read < yield.rows && scores[read] == scores[read - 1]) continue;
    const bool moved = 50 * read > 51 * last.first || 200 * (hits - last.second) > yield.positives;
    if (moved || read == yield.rows) last = yield.found.emplace_back(read, hits);
  }
  return yield;
}

}  // namespace graphad::report
