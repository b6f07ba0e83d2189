#include "support/column_reasons.hpp"

#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad {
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

std::span<const double> typical_in_model(const Call& call, ConstMatrix raw) {
  if (call.learning()) call.model().put_vector("typical", typical_values(raw));
  return call.model().vector("typical", raw.columns);
}

}  // namespace

ColumnReasons::ColumnReasons(const Call& call, const FeaturesView& features, WritableArrays& output)
    : ColumnReasons(features, typical_in_model(call, features.raw), output) {}

ColumnReasons::ColumnReasons(const FeaturesView& features, std::span<const double> typical,
                             WritableArrays& output)
    : raw_(features.raw),
      typical_(typical),
      why_(add_contributions(output, raw_.rows, features.columns, features.phrases)) {}

void ColumnReasons::explain(Index row, std::span<const double> parts) const {
  double total = 0;
  for (const double part : parts) total += std::max(part, 0.0);
  double least = 0;  // That could still win a place.
  for (std::int32_t j = 0; j < std::ssize(parts); ++j) {
    if (!(parts[j] > least)) continue;
    why_.offer(row, {j, parts[j] / total, raw_(row, j), typical_[j]});
    least = why_.share(row, why_.width() - 1) * total;
  }
}

void ColumnReasons::explain_product(Index row, std::span<const double> signal,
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

}  // namespace graphad
