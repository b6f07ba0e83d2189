// Small inputs and checks for the tests of scoring steps.
#pragma once

#include <cmath>

#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad::testing {

inline Matrix normal_rows(Index rows, Index columns) {
  Matrix made(rows, columns);
  Random random(7);
  for (double& value : made.values) value = random.normal();
  return made;
}

inline Value value_of(const char* type, const std::shared_ptr<const Rows>& rows) {
  return {type, rows};
}

inline Value scores_of(const std::shared_ptr<const Rows>& rows, const std::vector<double>& score) {
  auto scores = value_of("scores", rows);
  scores.put_vector("score", score);
  return scores;
}

inline std::string first_cause(const Value& value, Index rows, Index row) {
  const auto why = contributions_of(value, rows);
  return why.cause(row, 0) < 0 ? "" : std::string(why.causes[why.cause(row, 0)]);
}

inline bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace graphad::testing
