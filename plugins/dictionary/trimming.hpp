// Learning from rows among which are anomalies, without giving those an atom.
#pragma once

#include "plugins/dictionary/error_scores.hpp"
#include "plugins/dictionary/ksvd.hpp"

namespace graphad::dictionary {

/// The share of a sample that is taken to be possibly anomalous. A half gained on one public table
/// and lost 0.1 of average precision on others.
inline constexpr double usual_trim = 0.2;

struct TrimmingOptions {
  Index atoms = 0;
  Index iterations = 0;
  ErrorScore score{};
  double trim = usual_trim;
  /// False: the longest rows are left out. True: those that a first dictionary scores highest.
  bool by_score = true;
};

/// Without the `count` longest signals, unless those are all.
[[nodiscard]] Matrix without_longest(ConstMatrix signals, Index count);

[[nodiscard]] Matrix learn_trimmed(ConstMatrix signals, const TrimmingOptions& options,
                                   Random& random, const Workers& workers);

}  // namespace graphad::dictionary
