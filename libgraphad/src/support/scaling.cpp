#include "support/scaling.hpp"

#include <cmath>

#include "support/statistics.hpp"

namespace graphad {
namespace {

/// The mean distance from the centre, which unlike a median is not 0 in a mostly empty column.
/// The farthest values are drawn in first, so that a stray code such as 999999 cannot flatten it.
double spread_about(double centre, std::vector<double> values) {
  for (double& value : values) value = std::abs(value / 2 - centre / 2);  // Halves never overflow.
  const auto count = double(values.size());
  const double tail = quantile(values, 0.995);
  std::erase(values, 0.0);
  const double limit = std::max(tail, median(values));
  double half = 0;
  for (const double value : values) half += std::min(value, limit) / count;
  return 2 * std::min(half, 1e307);
}

}  // namespace

Scaling Scaling::fit(ConstMatrix rows) {
  const Index p = rows.columns;
  Scaling scaling{std::vector<double>(p), std::vector<double>(p)};
  if (rows.rows == 0) return scaling;

  // Moments are taken about the first row, in units of a power of two near the largest magnitude.
  // So nothing overflows, a large offset does not cancel, and a constant column gives exactly 0.
  std::vector<double> shrink(p);
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < p; ++j) shrink[j] = std::max(shrink[j], std::abs(rows(i, j)));
  }
  for (double& size : shrink) size = std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000));
  const auto offset = [&](Index i, Index j) {
    return rows(i, j) * shrink[j] - rows(0, j) * shrink[j];
  };

  auto& [mean, deviation] = scaling;
  const auto n = double(rows.rows);
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < p; ++j) mean[j] += offset(i, j);
  }
  for (double& sum : mean) sum /= n;
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < p; ++j) {
      const double centred = offset(i, j) - mean[j];
      deviation[j] += centred * centred;
    }
  }
  for (Index j = 0; j < p; ++j) {
    mean[j] = (mean[j] + rows(0, j) * shrink[j]) / shrink[j];
    deviation[j] = std::sqrt(deviation[j] / n) / shrink[j];
  }
  return scaling;
}

Scaling Scaling::fit_robust(ConstMatrix rows, const Workers& workers) {
  Scaling scaling{std::vector<double>(rows.columns), std::vector<double>(rows.columns)};
  workers.for_each(rows.columns, [&](Index j) {
    auto values = take_column(rows, j);
    scaling.mean[j] = median(values);
    scaling.deviation[j] = spread_about(scaling.mean[j], std::move(values));
  });
  return scaling;
}

void Scaling::apply(std::span<const double> row, std::span<double> scaled, double clip) const {
  for (std::size_t j = 0; j < row.size(); ++j) {
    scaled[j] = deviation[j] > 0 ? std::clamp((row[j] - mean[j]) / deviation[j], -clip, clip) : 0;
  }
}

Matrix Scaling::apply(ConstMatrix rows, double clip) const {
  Matrix scaled(rows.rows, rows.columns);
  for (Index i = 0; i < rows.rows; ++i) apply(rows.row(i), scaled.row(i), clip);
  return scaled;
}

void Scaling::compress(std::span<const double> row, std::span<double> compressed) const {
  apply(row, compressed);
  for (double& value : compressed) value = value == 0 ? 0 : std::asinh(value);
}

void Scaling::save(WritableArrays& model, const std::string& prefix) const {
  model.put_vector(prefix + ".mean", mean);
  model.put_vector(prefix + ".deviation", deviation);
}

Scaling Scaling::load(const Arrays& model, Index columns, const std::string& prefix) {
  const auto mean = model.vector(prefix + ".mean", columns);
  const auto deviation = model.vector(prefix + ".deviation", columns);
  for (Index j = 0; j < columns; ++j) {
    if (std::isfinite(mean[j]) && deviation[j] >= 0) continue;
    throw Error("bad_model", "the model's scaling is damaged; fit again");
  }
  return {{mean.begin(), mean.end()}, {deviation.begin(), deviation.end()}};
}

}  // namespace graphad
