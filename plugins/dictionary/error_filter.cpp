// Progressive error filtering (Irofti and Baltoiu 2020). Each round learns atoms on the rows that
// are left, adds them to one dictionary, and drops the rows that it fits better than average.
#include <fmt/core.h>

#include <numeric>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/error_scores.hpp"
#include "plugins/dictionary/ksvd.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {
namespace {

std::vector<double> coding_errors(const Signals& signals, ConstMatrix atoms, Index sparsity,
                                  const Workers& workers) {
  std::vector<double> errors(signals.size());
  signals.for_each_code(
      Omp(atoms, sparsity), workers,
      [&](Index row, const SparseCodes& codes, Index i) { errors[row] = codes.error[i]; });
  return errors;
}

void learn_error_filter(const Call& call, const Signals& signals) {
  const Index columns = signals.varying_columns();
  const Index usual = std::clamp<Index>(std::min(columns / 4, signals.size() / 10), 2, 64);
  const Index atoms = integer_or(call, "atoms", usual);
  const Index rounds = call.integer("rounds");
  require_rows(signals.size(), 2 * atoms, atoms, "atoms");
  require_atom_limit(atoms * rounds, "rounds");
  const LearningOptions options{
      .sparsity = inexact_sparsity_of(call, atoms > 2 ? 2 : 1, atoms, columns),
      .iterations = call.integer("iterations")};

  const auto workers = workers_of(call);
  Random random(call.seed());
  std::vector<std::int32_t> candidates(signals.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  Matrix composite(0, signals.dimension());
  std::vector<double> thresholds;
  while (std::ssize(thresholds) < rounds && std::ssize(candidates) >= 2 * atoms) {
    auto sample = random.sample(std::ssize(candidates), call.integer("sample"));
    for (auto& row : sample) row = candidates[row];
    append_atoms(composite, learn_atoms(signals.take(sample), atoms, options, random, workers));
    // The mean is over all rows: that of the candidates alone soon rises past the anomalies.
    const auto errors = coding_errors(signals, composite, options.sparsity, workers);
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
  model.put_scalar("sparsity", options.sparsity);
}

}  // namespace

void run_error_filter(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_error_filter(call, signals);

  const auto model = call.model();
  const auto composite = model_matrix(model, "atoms", Arrays::any, signals.dimension());
  const auto thresholds = model_matrix(model, "thresholds", Arrays::any, 1).flat();
  const Index sparsity = model_count(model, "sparsity");
  const auto rounds = std::ssize(thresholds);
  if (rounds == 0 || composite.rows % rounds != 0) refuse_model("thresholds");
  const auto atoms_after = [&](Index round) {
    return ConstMatrix{composite.data, composite.rows / rounds * (round + 1), composite.columns};
  };

  write_error_scores(call, signals, std::array{atoms_after(0)}, sparsity);
  const auto survived =
      call.output("scores").add_vector<std::int32_t>("column.rounds", signals.size());
  const auto selected =
      call.output("selection").add_vector<std::uint8_t>("selected", signals.size());
  std::ranges::fill(selected, 1);
  std::vector<double> remaining(rounds);
  for (Index round = 0; round < rounds; ++round) {
    const auto errors = coding_errors(signals, atoms_after(round), sparsity, workers_of(call));
    for (Index row = 0; row < signals.size(); ++row) {
      if (errors[row] <= thresholds[round]) selected[row] = 0;
      survived[row] += selected[row];
      remaining[round] += selected[row];
    }
  }
  call.note("remaining", remaining);
}

}  // namespace graphad::dictionary
