// Atom-usefulness filtering (Irofti and Baltoiu 2020): an atom that fewer rows use than there are
// anomalies may be theirs alone, so the rows that use one are kept.
#include <fmt/core.h>

#include "plugins/dictionary/atom_usage.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

void learn_usefulness_filter(const Call& call, const Signals& signals) {
  const Index columns = signals.varying_columns();
  const Index usual = std::clamp<Index>(std::min(2 * columns, signals.size() / 10), 1, 256);
  const Index atoms = integer_or(call, "atoms", usual);
  require_rows(signals.size(), atoms, atoms, "atoms");
  const Index sparsity = sparsity_of(call, std::clamp<Index>(columns / 3, 1, 3), atoms, columns);

  auto model = call.model();
  AtomUsage::learn(call, signals, atoms, sparsity).save(model);
  model.put_scalar("sparsity", sparsity);
  model.put_scalar("anomalies", integer_or(call, "anomalies", block_count(signals.size(), 20)));
}

void warn_if_idle(const Call& call, Index kept, Index rows, Index anomalies, double usual) {
  if (kept > 0 && double(kept) <= 0.9 * double(rows)) return;
  call.warn(kept == 0 ? "filter_kept_nothing" : "filter_kept_everything",
            fmt::format(R"({} of {} rows are kept: a typical atom is used by {} rows, and )"
                        R"("anomalies" is {}; {} "atoms")",
                        kept, rows, usual, anomalies, kept == 0 ? "raise" : "lower"));
}

}  // namespace

void run_usefulness_filter(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_usefulness_filter(call, signals);

  const auto model = call.model();
  const auto usage = AtomUsage::load(model, signals.dimension());
  const auto anomalies = model.scalar<Index>("anomalies");
  const double usual = median(usage.usefulness);

  const Index rows = signals.size();
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", rows);
  const auto why =
      add_contributions(scores, rows, Texts{"rarest atom"},
                        Texts{"its rarest atom is used by {value} row{s} (typical: {typical})"}, 1);
  const auto selected = call.output("selection").add_vector<std::uint8_t>("selected", rows);
  const Omp omp(usage.atoms, model_count(model, "sparsity"));
  signals.for_each_code(omp, workers_of(call), [&](Index row, const SparseCodes& codes, Index i) {
    if (codes.count[i] == 0) return;
    const auto users_of = [&](auto atom) { return usage.usefulness[atom]; };
    const double users = users_of(std::ranges::min(codes.atoms_of(i), {}, users_of));
    score[row] = double(anomalies) / std::max(users, 0.5);
    selected[row] = users < double(anomalies);
    why.offer(row, {0, 1, users, usual});
  });

  const Index kept = std::ranges::count(selected, 1);
  call.note("remaining", std::array{double(kept)});
  if (call.learning()) warn_if_idle(call, kept, rows, anomalies, usual);
}

}  // namespace graphad::dictionary
