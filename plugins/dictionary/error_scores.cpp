#include "plugins/dictionary/error_scores.hpp"

#include "linalg/lanes.hpp"
#include "plugins/dictionary/checks.hpp"
#include "support/column_reasons.hpp"

namespace graphad::dictionary {
namespace {

/// Without it, average precision on tables with one class thinned fell from 0.36 to 0.32.
constexpr double charge_for_the_code = 0.1;

/// Adds the gradient of each signal's score, (z - (1 - charge) D x) / score, to its row.
GRAPHAD_VECTORISED void add_score_gradients(ConstMatrix signals, ConstMatrix atoms,
                                            const SparseCodes& codes, const double* scores,
                                            double charge, MatrixView<double> gradients) noexcept {
  const Index size = signals.columns;
  for (Index row = 0; row < signals.rows; ++row) {
    if (scores[row] == 0) continue;
    const double weight = 1 / scores[row];
    lanes::add_scaled(&gradients(row, 0), weight, &signals(row, 0), size);
    for (Index k = row * codes.width; k < row * codes.width + codes.count[row]; ++k) {
      lanes::add_scaled(&gradients(row, 0), -weight * (1 - charge) * codes.coefficient[k],
                        &atoms(codes.atom[k], 0), size);
    }
  }
}

}  // namespace

ErrorScore ErrorScore::of(const Call& call, Index sparsity) {
  return {sparsity, in_paper_form(call) ? 0 : charge_for_the_code};
}

ErrorScore ErrorScore::load(const Arrays& model) {
  const double charge = model.has("charge") ? model.scalar("charge") : 0;
  if (const bool sound = charge >= 0 && charge <= 1; !sound) refuse_model("charge");
  return {model_count(model, "sparsity"), charge};
}

void ErrorScore::save(WritableArrays& model) const {
  model.put_scalar("sparsity", sparsity);
  if (charge > 0) model.put_scalar("charge", charge);
}

double ErrorScore::operator()(std::span<const double> signal, double error) const {
  if (charge == 0) return error;
  const double length2 = lanes::dot(signal.data(), signal.data(), std::ssize(signal));
  return std::sqrt((1 - charge) * error * error + charge * length2);
}

std::vector<double> ErrorScore::of_each(ConstMatrix signals, ConstMatrix atoms) const {
  auto scores = Omp(atoms, sparsity).encode(signals).error;
  for (Index i = 0; i < signals.rows; ++i) scores[i] = (*this)(signals.row(i), scores[i]);
  return scores;
}

void write_error_scores(const Call& call, const Signals& signals,
                        std::span<const ConstMatrix> dictionaries, const ErrorScore& score_of) {
  std::vector<Omp> coders;
  coders.reserve(dictionaries.size());
  for (const auto atoms : dictionaries) coders.emplace_back(atoms, score_of.sparsity);
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", signals.size());
  const ColumnReasons reasons(call, call.input("features").features(), scores);

  signals.for_blocks(workers_of(call), [&](Index first, ConstMatrix block) {
    Matrix gradients(block.rows, block.columns);
    std::vector<double> own(block.rows);
    for (std::size_t d = 0; d < coders.size(); ++d) {
      const auto codes = coders[d].encode(block);
      for (Index i = 0; i < block.rows; ++i) {
        own[i] = score_of(block.row(i), codes.error[i]);
        score[first + i] += own[i] / double(coders.size());
      }
      add_score_gradients(block, dictionaries[d], codes, own.data(), score_of.charge,
                          gradients.view());
    }
    for (Index i = 0; i < block.rows; ++i) {
      reasons.explain_product(first + i, block.row(i), gradients.row(i));
    }
  });
}

}  // namespace graphad::dictionary
