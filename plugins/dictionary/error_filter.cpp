// Progressive error filtering (Irofti and Baltoiu 2020). Each round learns atoms on the rows that
// are left, adds them to one dictionary, and drops the rows that it fits better than average.
#include <fmt/core.h>

#include <numeric>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"
#include "plugins/dictionary/trimming.hpp"

namespace graphad::dictionary {
namespace {

std::vector<double> coding_errors(const Signals& signals, ConstMatrix atoms,
                                  const ErrorScore& score_of, const Workers& workers) {
  std::vector<double> errors(signals.size());
  const Omp omp(atoms, score_of.sparsity);
  signals.for_blocks(workers, [&](Index first, ConstMatrix block) {
    const auto codes = omp.encode(block);
    for (Index i = 0; i < block.rows; ++i)
      errors[first + i] = score_of(block.row(i), codes.error[i]);
  });
  return errors;
}

TrimmingOptions round_options(const Call& call, const Signals& signals) {
  const bool paper = in_paper_form(call);
  const Index columns = signals.varying_columns();
  const Index usual =
      std::clamp<Index>(std::min(paper ? columns / 4 : 8, signals.size() / 10), 2, 64);
  const Index atoms = integer_or(call, "atoms", usual);
  require_rows(signals.size(), 2 * atoms, atoms, "atoms");
  const Index sparsity = atoms > 2 && (paper || columns >= 6) ? 2 : 1;
  return {.atoms = atoms,
          .iterations = integer_or(call, "iterations", paper ? 20 : 10),
          .score = ErrorScore::of(call, inexact_sparsity_of(call, sparsity, atoms, columns))};
}

void learn_error_filter(const Call& call, const Signals& signals) {
  const bool paper = in_paper_form(call);
  const auto options = round_options(call, signals);
  const Index atoms = options.atoms;
  const Index rounds = call.integer("rounds");
  require_atom_limit(atoms * rounds, "rounds");
  const LearningOptions untrimmed{.sparsity = options.score.sparsity,
                                  .iterations = options.iterations};

  const auto workers = workers_of(call);
  Random random(call.seed());
  std::vector<std::int32_t> candidates(signals.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  Matrix composite(0, signals.dimension());
  std::vector<double> thresholds;
  while (std::ssize(thresholds) < rounds && std::ssize(candidates) >= 2 * atoms) {
    auto sample =
        random.sample(std::ssize(candidates), integer_or(call, "sample", paper ? 20000 : 5000));
    for (auto& row : sample) row = candidates[row];
    const Matrix rows = signals.take(sample);
    append_atoms(composite, thresholds.empty() && !paper
                                ? learn_trimmed(rows, options, random, workers)
                                : learn_atoms(rows, atoms, untrimmed, random, workers));
    // The mean is over all rows: that of the candidates alone soon rises past the anomalies.
    const auto errors = coding_errors(signals, composite, options.score, workers);
    const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / double(errors.size());
    std::erase_if(candidates, [&](auto row) { return errors[row] <= mean; });
    thresholds.push_back(mean);
  }
  if (std::ssize(thresholds) < rounds) {
    call.warn(
        "filter_stopped",
        fmt::format("stopped after round {} of {}: {} rows are too few to learn {} atoms from",
                    thresholds.size(), rounds, candidates.size(), atoms));
  }

  auto model = call.model();
  model.put_matrix("atoms", composite.view());
  model.put_vector("thresholds", thresholds);
  options.score.save(model);
}

}  // namespace

void run_error_filter(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_error_filter(call, signals);

  const auto model = call.model();
  const auto composite = model_matrix(model, "atoms", Arrays::any, signals.dimension());
  const auto thresholds = model_matrix(model, "thresholds", Arrays::any, 1).flat();
  const auto score_of = ErrorScore::load(model);
  const auto rounds = std::ssize(thresholds);
  if (rounds == 0 || composite.rows % rounds != 0) refuse_model("thresholds");
  const auto atoms_after = [&](Index round) {
    return ConstMatrix{composite.data, composite.rows / rounds * (round + 1), composite.columns};
  };

  write_error_scores(call, signals, std::array{atoms_after(0)}, score_of);
  const auto survived =
      call.output("scores").add_vector<std::int32_t>("column.rounds", signals.size());
  const auto selected =
      call.output("selection").add_vector<std::uint8_t>("selected", signals.size());
  std::ranges::fill(selected, 1);
  std::vector<double> remaining(rounds);
  for (Index round = 0; round < rounds; ++round) {
    const auto errors = coding_errors(signals, atoms_after(round), score_of, workers_of(call));
    for (Index row = 0; row < signals.size(); ++row) {
      if (errors[row] <= thresholds[round]) selected[row] = 0;
      survived[row] += selected[row];
      remaining[round] += selected[row];
    }
  }
  call.note("remaining", remaining);
}

}  // namespace graphad::dictionary
