#include <fmt/core.h>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/error_scores.hpp"
#include "plugins/dictionary/ksvd.hpp"
#include "plugins/dictionary/steps.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

struct RobustOptions {
  Index atoms = 0;
  LearningOptions learning;
  double trim = 0;
  bool trim_by_error = false;
};

/// Learns from all but the signals that are longest, or that a first dictionary fits worst.
/// Without the given number of rows that the atoms fit worst. With no atoms, those are the longest.
Matrix without_worst(ConstMatrix signals, const Matrix& atoms, Index sparsity, Index count) {
  const auto order = descending_order(Omp(atoms, sparsity).encode(signals).error);
  return take_rows(signals, std::span(order).subspan(count < signals.rows ? count : 0));
}

Matrix learn_robustly(ConstMatrix signals, const RobustOptions& options, Random& random,
                      const Workers& workers) {
  const Index sparsity = options.learning.sparsity;
  const double trimmed = options.trim * double(signals.rows);
  Matrix first(0, signals.columns);
  if (options.trim_by_error) {
    // A row that is far longer than the rest would win an atom of its own, and so escape the trim.
    const auto modest = without_worst(signals, first, sparsity, Index(std::ceil(trimmed / 20)));
    first = learn_atoms(modest, options.atoms, options.learning, random, workers);
  }
  return learn_atoms(without_worst(signals, first, sparsity, Index(trimmed)), options.atoms,
                     options.learning, random, workers);
}

RobustOptions robust_options(const Call& call, Index rows, Index columns) {
  // An atom for every few rows would learn the anomalies by heart.
  const Index atoms =
      integer_or(call, "atoms", std::clamp<Index>(rows / 10, 1, columns <= 8 ? 8 : 16));
  const Index sparsity =
      inexact_sparsity_of(call, std::clamp<Index>(columns / 3, 1, 3), atoms, columns);
  if (rows > 1 && atoms >= rows) {
    call.warn("few_rows",
              fmt::format("{} atoms can learn {} rows by heart, anomalies included", atoms, rows));
  }
  return {.atoms = atoms,
          .learning = {.sparsity = sparsity, .iterations = call.integer("iterations")},
          .trim = call.number("trim"),
          .trim_by_error = call.is("trim_by", "error")};
}

std::string member_name(Index dictionary) { return fmt::format("atoms.{}", dictionary); }

void learn_error_model(const Call& call, const Signals& signals) {
  const Index sample = std::min(call.integer("sample"), signals.size());
  const auto options = robust_options(call, sample, signals.varying_columns());
  const auto workers = workers_of(call);
  std::vector<Matrix> learnt(call.integer("dictionaries"));
  workers.for_each(std::ssize(learnt), [&](Index d) {
    Random random(call.seed(), d);
    const auto rows = signals.take(random.sample(signals.size(), sample));
    learnt[d] = learn_robustly(rows, options, random, workers.serial());
  });

  auto model = call.model();
  for (Index d = 0; d < std::ssize(learnt); ++d) model.put_matrix(member_name(d), learnt[d].view());
  model.put_scalar("sparsity", options.learning.sparsity);
  call.note("atoms", double(options.atoms));
  call.note("sparsity", double(options.learning.sparsity));
}

}  // namespace

void run_dictionary_error(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_error_model(call, signals);

  const auto model = call.model();
  std::vector<ConstMatrix> dictionaries(call.integer("dictionaries"));
  for (Index d = 0; d < std::ssize(dictionaries); ++d) {
    dictionaries[d] = model_matrix(model, member_name(d), Arrays::any, signals.dimension());
  }
  write_error_scores(call, signals, dictionaries, model_count(model, "sparsity"));
}

}  // namespace graphad::dictionary
