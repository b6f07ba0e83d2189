#include "plugins/dictionary/trimming.hpp"

#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

Matrix without_highest(ConstMatrix signals, std::span<const double> scores, Index count) {
  const auto order = descending_order(scores);
  return take_rows(signals, std::span(order).subspan(count < signals.rows ? count : 0));
}

}  // namespace

Matrix without_longest(ConstMatrix signals, Index count) {
  // With no atoms, a signal's error is its length.
  return without_highest(signals, ErrorScore{}.of_each(signals, Matrix(0, signals.columns)), count);
}

Matrix learn_trimmed(ConstMatrix signals, const TrimmingOptions& options, Random& random,
                     const Workers& workers) {
  const LearningOptions learning{.sparsity = options.score.sparsity,
                                 .iterations = options.iterations};
  const auto learn = [&](const Matrix& kept) {
    return learn_atoms(kept, options.atoms, learning, random, workers);
  };
  const double trimmed = options.trim * double(signals.rows);
  if (!options.by_score) return learn(without_longest(signals, Index(trimmed)));

  // Long rows would win atoms of their own, and so escape the trim. The plain error guards against
  // single ones; the charged score also against many that are alike.
  const double longest = options.score.charge > 0 ? trimmed : trimmed / 20;
  const Matrix first = learn(without_longest(signals, Index(std::ceil(longest))));
  return learn(without_highest(signals, options.score.of_each(signals, first), Index(trimmed)));
}

}  // namespace graphad::dictionary
