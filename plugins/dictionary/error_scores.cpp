#include "plugins/dictionary/error_scores.hpp"

#include "linalg/lanes.hpp"
#include "support/column_reasons.hpp"

namespace graphad::dictionary {
namespace {

/// Adds each signal's residual, at unit length, to its row of `directions`.
GRAPHAD_VECTORISED void add_residual_directions(ConstMatrix signals, ConstMatrix atoms,
                                                const SparseCodes& codes,
                                                MatrixView<double> directions) noexcept {
  const Index size = signals.columns;
  for (Index row = 0; row < signals.rows; ++row) {
    if (codes.error[row] == 0) continue;
    const double weight = 1 / codes.error[row];
    lanes::add_scaled(&directions(row, 0), weight, &signals(row, 0), size);
    for (Index k = row * codes.width; k < row * codes.width + codes.count[row]; ++k) {
      lanes::add_scaled(&directions(row, 0), -weight * codes.coefficient[k],
                        &atoms(codes.atom[k], 0), size);
    }
  }
}

}  // namespace

void write_error_scores(const Call& call, const Signals& signals,
                        std::span<const ConstMatrix> dictionaries, Index sparsity) {
  std::vector<Omp> coders;
  coders.reserve(dictionaries.size());
  for (const auto atoms : dictionaries) coders.emplace_back(atoms, sparsity);
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", signals.size());
  const ColumnReasons reasons(call, call.input("features").features(), scores);

  signals.for_blocks(workers_of(call), [&](Index first, ConstMatrix block) {
    Matrix directions(block.rows, block.columns);
    for (std::size_t d = 0; d < coders.size(); ++d) {
      const auto codes = coders[d].encode(block);
      add_residual_directions(block, dictionaries[d], codes, directions.view());
      for (Index i = 0; i < block.rows; ++i) {
        score[first + i] += codes.error[i] / double(coders.size());
      }
    }
    for (Index i = 0; i < block.rows; ++i) {
      reasons.explain_product(first + i, block.row(i), directions.row(i));
    }
  });
}

}  // namespace graphad::dictionary
