// How rare a row's values are, column by column, after ECOD (Li et al. 2022).
#include <numeric>

#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/steps.hpp"
#include "plugins/ensemble/surprisal.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"

namespace graphad::ensemble {
namespace {

/// 1 if the longer tail is the upper one, and otherwise -1.
double direction_of_skew(const std::vector<double>& values) {
  const ConstMatrix column{values.data(), std::ssize(values), 1};
  double skew = 0;
  for (const double z : Scaling::fit(column).apply(column).values) skew += z * z * z;
  return skew < -1e-9 * double(values.size()) ? -1 : 1;
}

void learn_tails(const Call& call, ConstMatrix rows) {
  auto sample = Random(call.seed()).sample(rows.rows, 65536);
  std::ranges::sort(sample);
  auto model = call.model();
  const auto direction = model.add_vector("direction", rows.columns);
  const auto turned_column = [&](Index j) {
    std::vector<double> values(sample.size());
    std::ranges::transform(sample, values.begin(), [&](auto i) { return rows(i, j); });
    direction[j] = direction_of_skew(values);
    for (double& value : values) value *= direction[j];
    return values;
  };
  Surprisals::learn(model, rows.columns, std::ssize(sample), turned_column, workers_of(call));
}

}  // namespace

void run_tail_sum(const Call& call) {
  const auto features = call.input("features").features();
  const auto rows = features.values;
  if (call.learning()) learn_tails(call, rows);
  const auto direction = call.model().vector("direction", rows.columns);
  const Surprisals surprisal(call.model(), rows.columns);

  auto output = call.output("scores");
  const auto score = output.add_vector("score", rows.rows);
  const ColumnReasons reasons(call, features, output);
  workers_of(call).for_blocks(rows.rows, 256, [&](Block block) {
    // Column by column, so that one column's quantiles stay in the cache.
    Matrix parts(block.end - block.begin, rows.columns);
    for (Index j = 0; j < rows.columns; ++j) {
      for (Index i = 0; i < parts.rows; ++i) {
        parts(i, j) = surprisal(j, direction[j] * rows(block.begin + i, j));
      }
    }
    for (Index i = 0; i < parts.rows; ++i) {
      score[block.begin + i] = std::accumulate(parts.row(i).begin(), parts.row(i).end(), 0.0);
      reasons.explain(block.begin + i, parts.row(i));
    }
  });
}

}  // namespace graphad::ensemble
