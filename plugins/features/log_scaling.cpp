#include "plugins/features/log_scaling.hpp"

#include <cmath>

#include "support/statistics.hpp"

namespace graphad::features {
namespace {

constexpr Index scaling_block = 2048;

double logarithm_of(double figure, double unit) {
  return figure > 0 ? std::log(1 + std::min(figure / unit, 1e300)) : 0;
}

/// Less than this is rounding, which z-scores would blow up into differences.
double deviation_of(double variance) { return variance > 1e-20 ? std::sqrt(variance) : 0; }

/// From a bounded sample of each block, so that a figure which few accounts have is still seen.
std::vector<double> positive_medians(ConstMatrix raw, const Workers& workers) {
  const Index blocks = block_count(raw.rows, scaling_block);
  const auto quota = std::size_t(65536 / std::max<Index>(blocks, 1) + 1);
  std::vector<std::vector<double>> samples(blocks * raw.columns);
  workers.for_blocks(raw.rows, scaling_block, [&](Block block) {
    auto* own = samples.data() + block.index * raw.columns;
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index j = 0; j < raw.columns; ++j) {
        if (own[j].size() < quota && raw(i, j) > 0) own[j].push_back(raw(i, j));
      }
    }
  });
  std::vector<double> medians(raw.columns);
  workers.for_each(raw.columns, [&](Index j) {
    std::vector<double> all;
    for (Index b = 0; b < blocks; ++b) {
      const auto& sample = samples[b * raw.columns + j];
      all.insert(all.end(), sample.begin(), sample.end());
    }
    medians[j] = all.empty() ? 1 : median(std::move(all));
  });
  return medians;
}

/// Logarithms are small, so moments about the first row need no further care.
Scaling moments_of(ConstMatrix logs, const Workers& workers) {
  const Index p = logs.columns;
  Matrix sums(block_count(logs.rows, scaling_block), p);
  Matrix squares = sums;
  workers.for_blocks(logs.rows, scaling_block, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index j = 0; j < p; ++j) {
        const double offset = logs(i, j) - logs(0, j);
        sums(block.index, j) += offset;
        squares(block.index, j) += offset * offset;
      }
    }
  });
  Scaling scaling{std::vector<double>(p), std::vector<double>(p)};
  for (Index j = 0; j < p && logs.rows > 0; ++j) {
    double mean = 0;
    double square = 0;
    for (Index b = 0; b < sums.rows; ++b) {
      mean += sums(b, j) / double(logs.rows);
      square += squares(b, j) / double(logs.rows);
    }
    scaling.mean[j] = logs(0, j) + mean;
    scaling.deviation[j] = deviation_of(square - mean * mean);
  }
  return scaling;
}

}  // namespace

void learn_logarithms(std::span<const Digest> positive, Index rows, WritableArrays& model) {
  std::vector<double> units;
  Scaling scaling;
  for (const auto& column : positive) {
    const double unit = units.emplace_back(column.size() == 0 ? 1 : column.quantile(0.5));
    const auto mean_of = [&](const auto& term) {
      double sum = double(rows - column.size()) * term(0.0);
      for (const auto [value, count] : column.entries())
        sum += count * term(logarithm_of(value, unit));
      return sum / double(rows);
    };
    const double mean = scaling.mean.emplace_back(mean_of([](double x) { return x; }));
    scaling.deviation.push_back(
        deviation_of(mean_of([&](double x) { return (x - mean) * (x - mean); })));
  }
  model.put_vector("unit", units);
  scaling.save(model);
}

void scale_logarithms(ConstMatrix raw, MatrixView<double> scaled, WritableArrays& model,
                      bool learning, const Workers& workers) {
  if (learning) model.put_vector("unit", positive_medians(raw, workers));
  const auto unit = model.vector("unit", raw.columns);
  if (!std::ranges::all_of(unit, [](double size) { return size > 0; })) {
    throw Error("bad_model", "the model's units are not positive; fit it again");
  }
  workers.for_blocks(raw.rows, scaling_block, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index j = 0; j < raw.columns; ++j) {
        scaled(i, j) = logarithm_of(raw(i, j), unit[j]);
      }
    }
  });

  if (learning) moments_of(scaled, workers).save(model);
  const auto scaling = Scaling::load(model, raw.columns);
  workers.for_blocks(raw.rows, scaling_block, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) scaling.apply(scaled.row(i), scaled.row(i));
  });
}

}  // namespace graphad::features
