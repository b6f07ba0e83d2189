#include "plugins/dictionary/reasons.hpp"

#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

/// Turns weights into the terms that may be reasons, and returns the sum of all positive terms.
GRAPHAD_VECTORISED double positive_terms(double* __restrict weights, const double* signal,
                                         const double* raw, const double* typical,
                                         Index size) noexcept {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (Index j = 0; j < size; ++j) {
    const double product = weights[j] * signal[j];
    const double term = product > 0 ? product : 0;
    total += term;
    weights[j] = raw[j] == typical[j] ? 0 : term;
  }
  return total;
}

}  // namespace

ColumnReasons ColumnReasons::of(const Call& call, WritableArrays& output) {
  const auto features = call.input("features").features();
  auto model = call.model();
  if (call.learning()) model.put_vector("typical", typical_values(features.raw));
  return {features, model.vector("typical", features.raw.columns), output};
}

ColumnReasons::ColumnReasons(const FeaturesView& features, std::span<const double> typical,
                             WritableArrays& output)
    : raw_(features.raw),
      typical_(typical),
      why_(add_contributions(output, raw_.rows, features.columns, features.phrases)) {}

void ColumnReasons::explain(Index row, std::span<const double> signal,
                            std::span<double> weights) const {
  const auto raw = raw_.row(row);
  const double total =
      positive_terms(weights.data(), signal.data(), raw.data(), typical_.data(), raw_.columns);
  for (Index place = 0; place < why_.width() && total > 0; ++place) {
    std::int32_t column = 0;
    double largest = 0;
    for (std::int32_t j = 0; j < raw_.columns; ++j) {
      column = weights[j] > largest ? j : column;
      largest = std::max(largest, weights[j]);
    }
    weights[column] = 0;
    why_.offer(row, {column, std::min(1.0, largest / total), raw[column], typical_[column]});
  }
}

}  // namespace graphad::dictionary
