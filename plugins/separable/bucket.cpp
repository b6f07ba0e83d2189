#include "plugins/separable/bucket.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "linalg/separable_learning.hpp"
#include "linalg/separable_sbl.hpp"
#include "support/statistics.hpp"

namespace graphad::separable {
namespace {

constexpr double least_error_variance = 1e-6;

template <class Test>
std::vector<std::int32_t> rows_where(Index count, const Test& test) {
  std::vector<std::int32_t> rows;
  for (std::int32_t row = 0; row < count; ++row) {
    if (test(row)) rows.push_back(row);
  }
  return rows;
}

/// How many pairs SBL-2D keeps for the median signal.
Index sparsity_by_sbl(ConstMatrix signals, const SeparableOptions& shape, std::uint64_t seed,
                      const Workers& workers) {
  const auto dictionary = learn_separable(signals, shape, seed, workers);
  std::vector<double> kept(std::min<Index>(signals.rows, 15));
  workers.for_each(std::ssize(kept), [&](Index row) {
    const auto code = sbl_2d(dictionary, signals.row(row), workers.serial(), 2 * shape.rows);
    kept[row] = double(std::ranges::count_if(code.coefficients, [](double x) { return x != 0; }));
  });
  return std::max<Index>(1, std::llround(median(kept)));
}

/// All groups get the same sizes and sparsity, or their errors could not be compared.
SeparableOptions shape_for(const Examples& examples, const BucketOptions& options,
                           std::uint64_t seed, const Workers& workers) {
  const Index size = examples.size;
  const Index atoms = options.atoms.value_or(size);
  SeparableOptions shape{.rows = size,
                         .columns = size,
                         .left_atoms = atoms,
                         .right_atoms = atoms,
                         .sparsity = std::min(options.sparsity.value_or(size), size),
                         .iterations = options.iterations};
  const auto sample = take_rows(examples.signals, Random(seed).sample(examples.signals.rows, 128));
  if (!options.sparsity) shape.sparsity = sparsity_by_sbl(sample, shape, seed, workers);
  if (!options.atoms) {
    auto growing = shape;
    growing.left_atoms = growing.right_atoms = 6;
    growing.iterations = 150;
    const auto adapted = adapt_separable(sample, growing, seed, workers);
    shape.left_atoms = adapted.left.rows;
    shape.right_atoms = adapted.right.rows;
  }
  return shape;
}

/// Only the differences between the groups' errors count, not how hard the signal is for all.
std::vector<double> centred(std::span<const double> error) {
  const double mean = std::accumulate(error.begin(), error.end(), 0.0) / double(error.size());
  std::vector<double> differences(error.begin(), error.end());
  for (double& value : differences) value -= mean;
  return differences;
}

double squared_gap(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                            [](double x, double y) { return (x - y) * (x - y); });
}

}  // namespace

Bucket Bucket::fit(const Examples& examples, const BucketOptions& options, std::uint64_t seed,
                   const Workers& workers) {
  const auto shape = shape_for(examples, options, seed, workers);
  const Index count = examples.signals.rows;
  Bucket bucket;
  bucket.sparsity_ = shape.sparsity;
  bucket.prior_ = examples.prior;
  const Index groups = bucket.groups();
  bucket.dictionaries_.resize(fold_count * groups);
  workers.for_each(fold_count * groups, [&](Index task) {
    const auto rows = rows_where(count, [&](Index row) {
      return examples.fold[row] != task / groups && examples.group[row] == task % groups;
    });
    bucket.dictionaries_[task] = learn_separable(take_rows(examples.signals, rows), shape,
                                                 Random(seed, task).bits(), workers.serial());
  });

  Matrix held_out(count, groups);
  workers.for_each(fold_count, [&](Index fold) {
    const auto rows = rows_where(count, [&](Index row) { return examples.fold[row] == fold; });
    const auto errors = bucket.errors(take_rows(examples.signals, rows), fold);
    for (Index k = 0; k < errors.rows; ++k) {
      std::ranges::copy(centred(errors.row(k)), held_out.row(rows[k]).begin());
    }
  });
  bucket.centres_ = Matrix(fold_count * groups, groups);
  for (Index fold = 0; fold < fold_count; ++fold) bucket.calibrate(examples, held_out, fold);
  return bucket;
}

Matrix Bucket::errors(ConstMatrix signals, Index fold) const {
  Matrix squared(signals.rows, groups());
  for (Index group = 0; group < groups(); ++group) {
    const auto error = omp_2d(dictionaries_[fold * groups() + group], signals, sparsity_).error;
    for (Index row = 0; row < signals.rows; ++row) squared(row, group) = error[row] * error[row];
  }
  return squared;
}

// The least error alone favours the group with more examples. Between two groups, the border is
// better placed midway between their held-out means, which is linear discriminant analysis.
void Bucket::calibrate(const Examples& examples, ConstMatrix held_out, Index fold) {
  double scatter = 0;
  Index seen = 0;
  for (Index group = 0; group < groups(); ++group) {
    const auto rows = rows_where(held_out.rows, [&](Index row) {
      return examples.fold[row] != fold && examples.group[row] == group;
    });
    const auto centre = centres_.row(fold * groups() + group);
    for (const auto row : rows) {
      for (Index k = 0; k < groups(); ++k) centre[k] += held_out(row, k) / double(rows.size());
    }
    for (const auto row : rows) scatter += squared_gap(held_out.row(row), centre);
    seen += std::ssize(rows);
  }
  const Index freedom = std::max<Index>(1, (seen - groups()) * (groups() - 1));
  variance_.push_back(scatter / double(freedom));
}

std::vector<double> Bucket::probabilities(std::span<const double> error, Index fold) const {
  const auto differences = centred(error);
  const double variance = std::max(least_error_variance, variance_[fold]);
  std::vector<double> odds(groups());
  for (Index group = 0; group < groups(); ++group) {
    odds[group] = squared_gap(differences, centres_.row(fold * groups() + group)) / (2 * variance);
  }
  // exp(-x) with a heavier tail, so that clear cases keep their order and do not all round to 1.
  const double nearest = std::ranges::min(odds);
  double total = 0;
  for (Index group = 0; group < groups(); ++group) {
    total += odds[group] = prior_[group] * std::pow(1 + (odds[group] - nearest) / 6, -6);
  }
  for (double& value : odds) value /= total;
  return odds;
}

Verdicts Bucket::judge(ConstMatrix signals, std::span<const std::int32_t> fold) const {
  Verdicts verdicts{Matrix(signals.rows, groups()), Matrix(signals.rows, groups())};
  for (Index judge = 0; judge < fold_count; ++judge) {
    const auto rows =
        rows_where(signals.rows, [&](Index row) { return fold[row] < 0 || fold[row] == judge; });
    const auto error = errors(take_rows(signals, rows), judge);
    for (Index k = 0; k < error.rows; ++k) {
      const double share = fold[rows[k]] < 0 ? 1.0 / fold_count : 1.0;
      const auto probability = probabilities(error.row(k), judge);
      for (Index group = 0; group < groups(); ++group) {
        verdicts.error(rows[k], group) += share * error(k, group);
        verdicts.probability(rows[k], group) += share * probability[group];
      }
    }
  }
  return verdicts;
}

void Bucket::save(WritableArrays& model, const std::string& prefix) const {
  for (Index k = 0; k < std::ssize(dictionaries_); ++k) {
    model.put_matrix(fmt::format("{}.left{}", prefix, k), dictionaries_[k].left.view());
    model.put_matrix(fmt::format("{}.right{}", prefix, k), dictionaries_[k].right.view());
  }
  model.put_scalar(prefix + ".sparsity", sparsity_);
  model.put_matrix(prefix + ".centres", centres_.view());
  model.put_vector(prefix + ".variance", variance_);
  model.put_vector(prefix + ".prior", prior_);
}

Bucket Bucket::load(const Arrays& model, const std::string& prefix, Index groups) {
  const auto list = [&](const char* name, Index count) {
    const auto values = model.vector(prefix + name, count);
    return std::vector(values.begin(), values.end());
  };
  Bucket bucket;
  bucket.sparsity_ = model.scalar<Index>(prefix + ".sparsity");
  bucket.centres_ = Matrix(model.matrix(prefix + ".centres", fold_count * groups, groups));
  bucket.variance_ = list(".variance", fold_count);
  bucket.prior_ = list(".prior", groups);
  const Index size = model.matrix(prefix + ".left0").columns;
  if (size < 1 || size > largest_bucket || bucket.sparsity_ < 1 || bucket.sparsity_ > 2 * size) {
    throw Error("bad_model", "the model's sizes are out of range; fit it again");
  }
  for (Index k = 0; k < fold_count * groups; ++k) {
    const auto atoms = [&](const char* side) {
      return Matrix(model.matrix(fmt::format("{}.{}{}", prefix, side, k), Arrays::any, size));
    };
    bucket.dictionaries_.push_back({atoms("left"), atoms("right")});
  }
  return bucket;
}

}  // namespace graphad::separable
