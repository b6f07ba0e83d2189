#include "plugins/dictionary/label_consistent.hpp"

#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "plugins/dictionary/ksvd.hpp"

namespace graphad::dictionary {
namespace {

/// Beyond so many labelled signals, an iteration sees a sample.
constexpr Index labelled_batch = 10000;

Matrix initial_blocks(ConstMatrix signals, std::span<const std::int32_t> labels,
                      const LcKsvdOptions& options, Random& random, const Workers& workers) {
  const LearningOptions learning{.sparsity = options.sparsity,
                                 .iterations = options.block_iterations,
                                 .batch = labelled_batch};
  std::vector<std::vector<std::int32_t>> members(options.classes);
  for (std::int32_t row = 0; row < signals.rows; ++row) members[labels[row]].push_back(row);
  Matrix atoms(0, signals.columns);
  for (const auto& rows : members) {
    append_atoms(atoms,
                 learn_atoms(take_rows(signals, rows), options.block, learning, random, workers));
  }
  append_atoms(atoms, learn_atoms(signals, options.block, learning, random, workers));
  return atoms;
}

/// Ridge regression of the targets on the codes.
Matrix initial_heads(const LabelledDictionary& dictionary, const SparseCodes& codes,
                     std::span<const std::int32_t> labels) {
  Matrix products(dictionary.heads.rows, dictionary.heads.columns);
  for (Index row = 0; row < codes.size(); ++row) {
    const auto target = dictionary.target(labels[row]);
    for (Index k = 0; k < codes.count[row]; ++k) {
      lanes::add_scaled(products.row(codes.atoms_of(row)[k]).data(), codes.coefficients_of(row)[k],
                        target.data(), products.columns);
    }
  }
  return multiply(inverse_code_gram(codes, products.rows, 1e-3), products);
}

}  // namespace

std::vector<double> LabelledDictionary::target(std::int32_t label) const {
  std::vector<double> wanted(heads.columns);
  wanted[label] = wanted[classes() + label] = wanted.back() = 1;
  return wanted;
}

void LabelledDictionary::stack(std::span<const double> signal, std::span<const double> head,
                               std::span<double> stacked) const {
  std::ranges::copy(signal, stacked.begin());
  for (Index c = 0; c < heads.columns; ++c) {
    stacked[atoms.columns + c] = head[c] * (c < classes() ? class_weight : block_weight);
  }
}

Matrix LabelledDictionary::pack() const {
  Matrix stacked(atoms.rows, stacked_dimension());
  for (Index j = 0; j < atoms.rows; ++j) {
    stack(atoms.row(j), heads.row(j), stacked.row(j));
    lanes::normalise(stacked.row(j).data(), stacked.columns);
  }
  return stacked;
}

void LabelledDictionary::unpack(ConstMatrix stacked) {
  for (Index j = 0; j < atoms.rows; ++j) {
    std::copy_n(stacked.row(j).begin(), atoms.columns, atoms.row(j).begin());
    const double length = lanes::normalise(atoms.row(j).data(), atoms.columns);
    // An atom that is all label and no signal says nothing about a signal's class.
    const double shrink = length > 1e-12 ? 1 / length : 0;
    for (Index c = 0; c < heads.columns; ++c) {
      heads(j, c) =
          stacked(j, atoms.columns + c) * shrink / (c < classes() ? class_weight : block_weight);
    }
  }
}

void LabelledDictionary::class_scores(const SparseCodes& codes, Index signal,
                                      std::span<double> scores) const {
  std::ranges::fill(scores, 0);
  for (Index k = 0; k < codes.count[signal]; ++k) {
    lanes::add_scaled(scores.data(), codes.coefficients_of(signal)[k],
                      heads.row(codes.atoms_of(signal)[k]).data(), classes());
  }
}

std::vector<double> LabelledDictionary::column_weights(std::span<const std::int32_t> chosen,
                                                       Index label) const {
  std::vector<double> leads;
  leads.reserve(chosen.size());
  for (const auto atom : chosen) {
    const auto head = heads.row(atom).first(classes());
    leads.push_back(head[label] - std::reduce(head.begin(), head.end()) / double(classes()));
  }
  return weights_by_column(atoms, chosen, leads);
}

SparseCodes LabelledDictionary::labelled_code(std::span<const double> signal,
                                              std::int32_t label) const {
  std::vector<double> stacked(stacked_dimension());
  stack(signal, target(label), stacked);
  auto code = omp_once(pack(), stacked, sparsity);
  for (Index k = 0; k < code.count[0]; ++k) {
    stack(atoms.row(code.atom[k]), heads.row(code.atom[k]), stacked);
    code.coefficient[k] /= lanes::normalise(stacked.data(), stacked_dimension());
  }
  return code;
}

LabelledDictionary lc_ksvd(ConstMatrix signals, std::span<const std::int32_t> labels,
                           const LcKsvdOptions& options, Random& random, const Workers& workers) {
  LabelledDictionary dictionary{
      .atoms = initial_blocks(signals, labels, options, random, workers),
      .heads = Matrix((options.classes + 1) * options.block, 2 * options.classes + 1),
      .class_weight = std::sqrt(options.alpha),
      .block_weight = std::sqrt(options.beta * double(options.block)),
      .sparsity = options.sparsity};
  const auto codes = Omp(dictionary.atoms, options.sparsity).encode(signals, workers);
  dictionary.heads = initial_heads(dictionary, codes, labels);

  const LearningOptions learning{
      .sparsity = options.sparsity, .iterations = options.iterations, .batch = labelled_batch};
  dictionary.unpack(refine_atoms(stack_signals(dictionary, signals, labels), dictionary.pack(),
                                 learning, random, workers));
  return dictionary;
}

Matrix stack_signals(const LabelledDictionary& dictionary, ConstMatrix signals,
                     std::span<const std::int32_t> labels) {
  Matrix stacked(signals.rows, dictionary.stacked_dimension());
  for (Index row = 0; row < signals.rows; ++row) {
    dictionary.stack(signals.row(row), dictionary.target(labels[row]), stacked.row(row));
  }
  return stacked;
}

Matrix inverse_code_gram(const SparseCodes& codes, Index atoms, double ridge) {
  Matrix products(atoms, atoms);
  for (Index row = 0; row < codes.size(); ++row) {
    const auto chosen = codes.atoms_of(row);
    const auto x = codes.coefficients_of(row);
    for (std::size_t a = 0; a < x.size(); ++a) {
      for (std::size_t b = 0; b < x.size(); ++b) products(chosen[a], chosen[b]) += x[a] * x[b];
    }
  }
  return ridge_inverse(std::move(products), ridge);
}

Matrix ridge_inverse(Matrix products, double ridge) {
  Matrix inverse_factor(products.rows, products.rows);
  for (Index j = 0; j < products.rows; ++j) {
    // The relative part outweighs rounding where coefficients are huge.
    products(j, j) += ridge + 1e-12 * products(j, j);
    inverse_factor(j, j) = 1;
  }
  solve_lower(cholesky(products).value(), inverse_factor.view());
  return gram(transpose(inverse_factor));
}

}  // namespace graphad::dictionary
