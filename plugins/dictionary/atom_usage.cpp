#include "plugins/dictionary/atom_usage.hpp"

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/ksvd.hpp"

namespace graphad::dictionary {

AtomUsage AtomUsage::learn(const Call& call, const Signals& signals, Index atoms, Index sparsity) {
  const auto workers = workers_of(call);
  Random random(call.seed(), atoms);
  const auto sample =
      signals.take(random.sample(signals.size(), integer_or(call, "sample", 20000)));
  const LearningOptions options{.sparsity = sparsity,
                                .iterations = integer_or(call, "iterations", 20)};
  AtomUsage usage{
      learn_atoms(sample, atoms, options, random, workers), std::vector<double>(atoms), {}};

  // Codes are kept, and summed in the order of the rows, so that threads do not change the sums.
  SparseCodes all(signals.size(), sparsity);
  signals.for_each_code(
      Omp(usage.atoms, sparsity), workers, [&](Index row, const SparseCodes& codes, Index i) {
        all.count[row] = codes.count[i];
        std::ranges::copy(codes.atoms_of(i), all.atom.begin() + row * sparsity);
        std::ranges::copy(codes.coefficients_of(i), all.coefficient.begin() + row * sparsity);
      });
  for (Index row = 0; row < all.size(); ++row) {
    for (const auto atom : all.atoms_of(row)) ++usage.usefulness[atom];
  }
  usage.power = atom_power(all, atoms);
  return usage;
}

void AtomUsage::save(WritableArrays& model, const std::string& suffix) const {
  model.put_matrix("atoms" + suffix, atoms.view());
  model.put_vector("usefulness" + suffix, usefulness);
  model.put_vector("power" + suffix, power);
}

AtomUsage AtomUsage::load(const Arrays& model, Index dimension, const std::string& suffix) {
  const auto atoms = model_matrix(model, "atoms" + suffix, Arrays::any, dimension);
  return {Matrix(atoms), take_column(model_matrix(model, "usefulness" + suffix, atoms.rows, 1), 0),
          take_column(model_matrix(model, "power" + suffix, atoms.rows, 1), 0)};
}

}  // namespace graphad::dictionary
