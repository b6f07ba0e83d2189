#include "plugins/harmonic/evidence.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace graphad::harmonic {
namespace {

double total_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Index strongest_of(std::span<const double> row) {
  return std::ranges::max_element(row) - row.begin();
}

/// Divides each class's evidence by its size, keeping each row's sum.
void balance(Matrix& evidence, const Classes& classes) {
  for (Index i = 0; i < evidence.rows; ++i) {
    const auto row = evidence.row(i);
    const double before = total_of(row);
    for (Index c = 0; c < evidence.columns; ++c) row[c] /= std::max(classes.sizes[c], 1.0);
    const double after = total_of(row);
    if (after == 0) continue;
    for (double& value : row) value = value / after * before;
  }
}

/// Fills each row up to 1 with the base rates, which equals solving with labels centred on them.
/// If only one class has rows, the rest goes to the others.
void centre(Matrix& evidence, const Classes& classes) {
  std::vector rates(classes.sizes.begin(), classes.sizes.end());
  if (std::ssize(rates) - std::ranges::count(rates, 0.0) < 2) {
    for (double& rate : rates) rate = rate == 0 ? 1 : 0;
  }
  const double total = std::max(total_of(rates), 1.0);
  for (Index i = 0; i < evidence.rows; ++i) {
    const double rest = std::max(1 - total_of(evidence.row(i)), 0.0);
    for (Index c = 0; c < evidence.columns; ++c) evidence(i, c) += rest * rates[c] / total;
  }
}

/// For each class, the share of its rows that are predicted rightly once class sizes are evened.
double balanced_accuracy(ConstMatrix held_out, std::span<const std::int32_t> labels,
                         std::span<const std::int32_t> rows, std::span<const double> counts,
                         const Classes& classes) {
  Matrix evened = take_rows(held_out, rows);
  balance(evened, classes);
  double sum = 0;
  for (Index i = 0; i < evened.rows; ++i) {
    const std::int32_t label = labels[rows[i]];
    if (strongest_of(evened.row(i)) == label) sum += 1 / counts[label];
  }
  return sum / double(std::ssize(counts) - std::ranges::count(counts, 0.0));
}

}  // namespace

void Classes::save(const LabelsView& labels, WritableArrays& model) {
  model.put_texts("classes", labels.classes);
  model.put_scalar("positive", labels.positive);
  const auto sizes = model.add_vector("class_sizes", labels.classes.size());
  for (const std::int32_t label : labels.label) {
    if (label >= 0) ++sizes[label];
  }
}

Classes Classes::load(const Arrays& model) {
  const TextView names = model.texts("classes");
  const Classes classes{names, model.scalar<std::int32_t>("positive"),
                        model.vector("class_sizes", names.size())};
  const auto is_count = [](double size) { return size == 0 || (size >= 1 && size < 1e18); };
  if (classes.positive < LabelsView::unknown || classes.positive >= names.size() ||
      !std::ranges::all_of(classes.sizes, is_count)) {
    throw Error("bad_model", "the model's classes do not fit together; fit it again");
  }
  return classes;
}

void require_range(std::span<const double> values, double low, double high, std::string_view what) {
  if (std::ranges::all_of(values, [&](double x) { return x >= low && x <= high; })) return;
  throw Error("bad_model", fmt::format("the model holds {} out of range; fit it again", what));
}

ConstMatrix load_fitted(const Arrays& model, Index rows, Index classes) {
  const ConstMatrix fitted = model.matrix("fitted", rows, classes);
  require_range(fitted.flat(), 0, 1, "evidence");
  return fitted;
}

void blame_other_classes(Matrix& fitted, std::span<const std::int32_t> labels) {
  for (Index i = 0; i < fitted.rows; ++i) {
    if (labels[i] < 0) continue;
    const double rest = std::max(1 - total_of(fitted.row(i)), 0.0);
    for (Index c = 0; c < fitted.columns; ++c) {
      if (c != labels[i]) fitted(i, c) += rest / double(fitted.columns - 1);
    }
  }
}

void note_accuracy(const Call& call, ConstMatrix held_out, std::span<const std::int32_t> labels,
                   const Classes& classes) {
  std::vector<std::int32_t> decided;
  std::vector<double> counts(held_out.columns);
  double right = 0;
  for (std::int32_t i = 0; i < held_out.rows; ++i) {
    if (labels[i] < 0 || total_of(held_out.row(i)) == 0) continue;
    decided.push_back(i);
    ++counts[labels[i]];
    right += strongest_of(held_out.row(i)) == labels[i] ? 1 : 0;
  }
  const Index present = std::ssize(counts) - std::ranges::count(counts, 0.0);
  if (present < 2) return;

  const auto n = double(decided.size());
  const double accuracy = right / n;
  const double largest = std::ranges::max(counts) / n;
  const double evened = balanced_accuracy(held_out, labels, decided, counts, classes);
  call.note("leave_one_out_accuracy", accuracy);
  call.note("balanced_accuracy", evened);
  // With a rare class even useful evidence seldom beats the largest class, hence the second test.
  const double noise = std::sqrt(largest * (1 - largest) / n);
  if (accuracy > largest + 2 * noise || evened > 1.15 / double(present)) return;
  call.warn("neighbours_do_not_predict",
            fmt::format("neighbours in {} give a row its own label {:.0f}% of the time, and the "
                        "largest class alone {:.0f}%, so this graph says little about the labels",
                        call.input(call.has("graph") ? "graph" : "features").name(), 100 * accuracy,
                        100 * largest));
}

void adjust_evidence(const Call& call, Matrix& evidence, const Classes& classes) {
  if (call.flag("balanced")) balance(evidence, classes);
  if (call.flag("centred")) centre(evidence, classes);
}

void finish_evidence(const Call& call, Matrix evidence, const Classes& classes) {
  adjust_evidence(call, evidence, classes);
  Port output = call.output("evidence");
  output.put_matrix("values", evidence.view());
  output.put_texts("classes", classes.names);
  output.put_scalar("positive", classes.positive);
}

}  // namespace graphad::harmonic
