#include <fmt/core.h>

#include "linalg/separable_learning.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/ksvd.hpp"
#include "plugins/dictionary/signals.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {
namespace {

Index learning_sparsity(const Call& call, Index atoms, Index dimension) {
  return sparsity_of(call, std::clamp<Index>(dimension / 8, 1, 8), atoms, dimension);
}

void learn_plain(const Call& call, const Signals& signals, WritableArrays& model) {
  const Index usual = std::min(2 * signals.dimension(), signals.size() / 4);
  const Index atoms = integer_or(call, "atoms", std::clamp<Index>(usual, 1, 1024));
  require_rows(signals.size(), atoms, atoms, "atoms");
  const Index iterations = integer_or(call, "iterations", 50);
  const LearningOptions options{
      .sparsity = learning_sparsity(call, atoms, signals.dimension()),
      .iterations = iterations,
      .update = call.is("update", "k_svd") ? AtomUpdate::exact : AtomUpdate::approximate,
      .batch = integer_or(call, "batch", std::max<Index>(5000, 20 * atoms)),
      .replace_atoms = true,
      .warm_up = iterations / 2};
  Random random(call.seed());
  // No more rows are prepared than the batches can hold.
  const auto sample =
      signals.take(random.sample(signals.size(), options.batch * options.iterations));
  model.put_matrix("atoms", learn_atoms(sample, atoms, options, random, workers_of(call)).view());
  model.put_scalar("sparsity", options.sparsity);
  call.note("atoms", double(atoms));
}

void learn_pair(const Call& call, const Signals& signals, std::span<const double> shape,
                WritableArrays& model) {
  const auto whole = [](double side) { return side == std::floor(side); };
  if (shape.size() != 2 || !std::ranges::all_of(shape, whole) ||
      shape[0] * shape[1] != double(signals.dimension())) {
    throw Error("bad_shape",
                fmt::format(R"("shape" must be two whole numbers whose product is the )"
                            "table's {} columns",
                            signals.dimension()));
  }
  const bool adapt = call.is("atoms", "auto");
  if (call.is("update", "k_svd")) {
    throw Error("bad_parameter",
                R"(a separable dictionary is learnt by pairwise AK-SVD; leave out "update")");
  }
  if (adapt && !call.is("right_atoms", "same")) {
    throw Error("bad_parameter",
                R"("right_atoms" needs a number for "atoms" too; with "auto", both sizes adapt)");
  }
  const Index left = integer_or(call, "atoms", 6);
  const Index right = call.is("right_atoms", "same") ? left : call.integer("right_atoms");
  require_rows(signals.size(), std::max(left, right), std::max(left, right), "atoms");
  require_pair_limit(left, right);
  const SeparableOptions options{
      .rows = Index(shape[0]),
      .columns = Index(shape[1]),
      .left_atoms = left,
      .right_atoms = right,
      .sparsity = learning_sparsity(call, left * right, signals.dimension()),
      .iterations = integer_or(call, "iterations", adapt ? 150 : 50)};
  Random random(call.seed());
  const auto sample = signals.take(random.sample(signals.size(), integer_or(call, "batch", 5000)));
  const auto pair =
      (adapt ? adapt_separable : learn_separable)(sample, options, random.bits(), workers_of(call));
  model.put_matrix("left_atoms", pair.left.view());
  model.put_matrix("right_atoms", pair.right.view());
  model.put_scalar("sparsity", options.sparsity);
  call.note("atoms", std::array{double(pair.left.rows), double(pair.right.rows)});
}

}  // namespace

void run_learn_dictionary(const Call& call) {
  auto model = call.model();
  if (call.learning()) {
    const auto signals = Signals::of(call);
    if (const auto shape = call.parameters().vector("shape"); !shape.empty()) {
      learn_pair(call, signals, shape, model);
    } else if (call.is("right_atoms", "same")) {
      learn_plain(call, signals, model);
    } else {
      throw Error("bad_parameter",
                  R"("right_atoms" is for rows that are matrices; give their "shape")");
    }
    model.put_texts("columns", call.input("features").features().columns);
  }
  call.note("sparsity", double(model_count(model, "sparsity")));
  call.output("dictionary").put_all(model);
}

}  // namespace graphad::dictionary
