// Atom-usefulness filtering (Irofti and Baltoiu 2020): an atom that fewer rows use than there are
// anomalies may be theirs alone, so the rows that use one are kept.
#include <fmt/core.h>

#include "linalg/lanes.hpp"
#include "plugins/dictionary/atom_usage.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"
#include "plugins/dictionary/trimming.hpp"
#include "support/column_reasons.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

/// Learns from the whole sample, so that anomalies can win atoms. Users are counted among the M
/// rows that are left without the longest, so that those atoms look rare.
void learn_surprises(const Call& call, const Signals& signals, Index atoms, Index sparsity) {
  const auto workers = workers_of(call);
  Random random(call.seed(), atoms);
  const auto sample = signals.take(random.sample(signals.size(), integer_or(call, "sample", 5000)));
  const LearningOptions options{.sparsity = sparsity,
                                .iterations = integer_or(call, "iterations", 10)};
  const Matrix learnt = learn_atoms(sample, atoms, options, random, workers);
  const auto usual = without_longest(sample, Index(usual_trim * double(sample.rows)));
  const auto codes = Omp(learnt, sparsity).encode(usual, workers);
  std::vector<double> users(atoms);
  for (Index row = 0; row < codes.size(); ++row) {
    for (const auto atom : codes.atoms_of(row)) ++users[atom];
  }

  // The last surprise is the residual's, which counts as an atom that nobody uses.
  const auto counted = double(usual.rows);
  std::vector<double> surprise(atoms + 1, std::log(counted + 1));
  for (Index j = 0; j < atoms; ++j) {
    surprise[j] -= std::log(users[j] + 1);
    users[j] *= double(signals.size()) / counted;
  }
  auto model = call.model();
  AtomUsage{learnt, users, atom_power(codes, atoms)}.save(model);
  model.put_vector("surprise", surprise);
}

void learn_usefulness_filter(const Call& call, const Signals& signals) {
  const bool paper = in_paper_form(call);
  const Index columns = signals.varying_columns();
  const Index most = paper ? std::min<Index>(2 * columns, 256) : 16;
  const Index atoms =
      integer_or(call, "atoms", std::max<Index>(std::min(most, signals.size() / 10), 1));
  require_rows(signals.size(), atoms, atoms, "atoms");
  const Index sparsity =
      sparsity_of(call, paper ? std::clamp<Index>(columns / 3, 1, 3) : 1, atoms, columns);

  auto model = call.model();
  if (paper) {
    AtomUsage::learn(call, signals, atoms, sparsity).save(model);
  } else {
    learn_surprises(call, signals, atoms, sparsity);
  }
  model.put_scalar("sparsity", sparsity);
  model.put_scalar("anomalies", integer_or(call, "anomalies", block_count(signals.size(), 20)));
}

/// Infinite for an empty code.
double users_of_rarest_atom(const AtomUsage& usage, std::span<const std::int32_t> atoms) {
  double users = HUGE_VAL;
  for (const auto atom : atoms) users = std::min(users, usage.usefulness[atom]);
  return users;
}

/// The score is `anomalies` over the users of the row's rarest atom.
void filter_by_rarest_atom(const Call& call, const Signals& signals, const AtomUsage& usage,
                           std::span<std::uint8_t> selected) {
  const auto anomalies = double(call.model().scalar<Index>("anomalies"));
  const double usual = median(usage.usefulness);
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", signals.size());
  const auto why =
      add_contributions(scores, signals.size(), Texts{"rarest atom"},
                        Texts{"its rarest atom is used by {value} row{s} (typical: {typical})"}, 1);
  const Omp omp(usage.atoms, model_count(call.model(), "sparsity"));
  signals.for_each_code(omp, workers_of(call), [&](Index row, const SparseCodes& codes, Index i) {
    if (codes.count[i] == 0) return;
    const double users = users_of_rarest_atom(usage, codes.atoms_of(i));
    score[row] = anomalies / std::max(users, 0.5);
    selected[row] = users < anomalies;
    why.offer(row, {0, 1, users, usual});
  });
}

/// score^2 = sum_j surprise_j x_j^2 + the residual's surprise * |z - D x|^2. Rows with a rare atom
/// are kept, and so are as many of the highest scores as twice `anomalies`.
void filter_by_surprise(const Call& call, const Signals& signals, const AtomUsage& usage,
                        std::span<std::uint8_t> selected) {
  auto model = call.model();
  const auto anomalies = model.scalar<Index>("anomalies");
  const auto surprise = model.vector("surprise", usage.atoms.rows + 1);
  if (!std::ranges::all_of(surprise, [](double s) { return s >= 0 && s < 100; })) {
    refuse_model("surprise");
  }
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", signals.size());
  const ColumnReasons reasons(call, call.input("features").features(), scores);
  const Omp omp(usage.atoms, model_count(model, "sparsity"));
  signals.for_blocks(workers_of(call), [&](Index first, ConstMatrix block) {
    const auto codes = omp.encode(block);
    auto residuals = residuals_of(block, usage.atoms, codes);
    std::vector<double> per_coefficient;
    for (Index i = 0; i < block.rows; ++i) {
      const auto chosen = codes.atoms_of(i);
      const auto x = codes.coefficients_of(i);
      double square = surprise.back() * codes.error[i] * codes.error[i];
      per_coefficient.clear();
      for (std::size_t k = 0; k < x.size(); ++k) {
        per_coefficient.push_back(surprise[chosen[k]] * x[k]);
        square += per_coefficient.back() * x[k];
      }
      score[first + i] = std::sqrt(square);
      selected[first + i] = users_of_rarest_atom(usage, chosen) < double(anomalies);

      auto weights = weights_by_column(usage.atoms, chosen, per_coefficient);
      lanes::add_scaled(weights.data(), surprise.back(), residuals.row(i).data(), block.columns);
      reasons.explain_product(first + i, block.row(i), weights);
    }
  });

  if (call.learning()) {
    const bool all = 2 * anomalies >= signals.size();
    model.put_scalar("threshold", all ? 0.0 : score[descending_order(score)[2 * anomalies]]);
  }
  const double threshold = model.scalar("threshold");
  for (Index row = 0; row < signals.size(); ++row) {
    if (score[row] > threshold) selected[row] = 1;
  }
}

void warn_if_idle(const Call& call, Index kept, Index rows, double usual) {
  if (kept > 0 && double(kept) <= 0.9 * double(rows)) return;
  call.warn(kept == 0 ? "filter_kept_nothing" : "filter_kept_everything",
            fmt::format(R"({} of {} rows are kept: a typical atom is used by {:.0f} rows, and )"
                        R"("anomalies" is {}; {} "atoms")",
                        kept, rows, usual, call.model().scalar<Index>("anomalies"),
                        kept == 0 ? "raise" : "lower"));
}

}  // namespace

void run_usefulness_filter(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_usefulness_filter(call, signals);

  const auto usage = AtomUsage::load(call.model(), signals.dimension());
  const auto selected =
      call.output("selection").add_vector<std::uint8_t>("selected", signals.size());
  if (call.model().has("surprise")) {
    filter_by_surprise(call, signals, usage, selected);
  } else {
    filter_by_rarest_atom(call, signals, usage, selected);
  }

  const Index kept = std::ranges::count(selected, 1);
  call.note("remaining", std::array{double(kept)});
  if (call.learning()) warn_if_idle(call, kept, signals.size(), median(usage.usefulness));
}

}  // namespace graphad::dictionary
