#include <fmt/core.h>

#include <limits>

#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/steps.hpp"
#include "plugins/ensemble/surprisal.hpp"

namespace graphad::ensemble {
namespace {

std::vector<double> view_weights(const Call& call, std::size_t views) {
  const auto given = call.parameters().vector("weights");
  if (!given.empty() && given.size() != views) {
    throw Error("bad_weights", fmt::format("there are {} weights for {} scores; give one for each",
                                           given.size(), views));
  }
  return given.empty() ? std::vector(views, 1.0) : std::vector(given.begin(), given.end());
}

}  // namespace

void run_combine_scores(const Call& call) {
  const auto workers = workers_of(call);
  const auto inputs = call.inputs("scores");
  const auto views = std::ssize(inputs);
  const Index rows = inputs.front().rows();
  const auto weights = view_weights(call, inputs.size());
  auto output = call.output("scores");
  Causes causes;
  std::vector<std::span<const double>> scores;
  std::vector<Inherited> reasons;
  std::vector<bool> as_it_is;
  for (const auto& input : inputs) {
    scores.push_back(input.vector("score"));
    as_it_is.push_back(input.has("surprisal"));
    reasons.emplace_back(input, causes);
    output.put_all(input, "column.");
  }
  auto model = call.model();
  if (call.learning()) Surprisals::learn(model, inputs, workers);
  const Surprisals surprisal(model, views);

  const auto combined = output.add_vector("score", rows);
  const auto why = causes.attach_to(output, rows);
  workers.for_blocks(rows, 4096, [&](Block block) {
    std::vector<double> parts(views);
    Tally tally;
    for (Index row = block.begin; row < block.end; ++row) {
      double total = 0;
      bool scored = false;
      for (Index v = 0; v < views; ++v) {
        const double score = scores[v][row];
        parts[v] = weights[v] * (as_it_is[v] ? std::max(0.0, score) : surprisal(v, score));
        total += parts[v];
        scored = scored || !std::isnan(score);
      }
      combined[row] = scored ? total : std::numeric_limits<double>::quiet_NaN();
      for (Index v = 0; v < views && total > 0; ++v) tally.add(reasons[v], row, parts[v] / total);
      if (scored) tally.write(why, row);
    }
  });
}

}  // namespace graphad::ensemble
