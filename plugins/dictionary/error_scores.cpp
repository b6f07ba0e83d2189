#include "plugins/dictionary/error_scores.hpp"

#include "linalg/lanes.hpp"
#include "linalg/omp.hpp"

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

/// Turns `parts` from a direction into each column's part of the error, and returns their sum. A
/// column that holds its typical value would make an empty reason, so its part is then cleared.
GRAPHAD_VECTORISED double apportion_error(double* __restrict parts, const double* signal,
                                          const double* raw, const double* typical,
                                          Index size) noexcept {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (Index j = 0; j < size; ++j) {
    const double product = parts[j] * signal[j];
    const double part = product > 0 ? product : 0;
    total += part;
    parts[j] = raw[j] == typical[j] ? 0 : part;
  }
  return total;
}

}  // namespace

void write_error_scores(const Signals& signals, std::span<const ConstMatrix> dictionaries,
                        Index sparsity, const FeaturesView& features,
                        std::span<const double> typical, WritableArrays& scores,
                        const Workers& workers) {
  std::vector<Omp> coders;
  for (const auto atoms : dictionaries) coders.emplace_back(atoms, sparsity);
  const auto score = scores.add_vector("score", signals.size());
  const auto why = add_contributions(scores, signals.size(), features.columns, features.phrases);

  signals.for_blocks(workers, [&](Index first, ConstMatrix block) {
    Matrix parts(block.rows, block.columns);
    for (std::size_t d = 0; d < coders.size(); ++d) {
      const auto codes = coders[d].encode(block);
      add_residual_directions(block, dictionaries[d], codes, parts.view());
      for (Index i = 0; i < block.rows; ++i) {
        score[first + i] += codes.error[i] / double(coders.size());
      }
    }
    for (Index i = 0; i < block.rows; ++i) {
      const auto part = parts.row(i);
      const auto raw = features.raw.row(first + i);
      const double total = apportion_error(part.data(), block.row(i).data(), raw.data(),
                                           typical.data(), block.columns);
      for (Index place = 0; place < why.width() && total > 0; ++place) {
        const auto j = std::int32_t(std::ranges::max_element(part) - part.begin());
        const double share = std::min(1.0, std::exchange(part[j], 0) / total);
        why.offer(first + i, {j, share, raw[j], typical[j]});
      }
    }
  });
}

}  // namespace graphad::dictionary
