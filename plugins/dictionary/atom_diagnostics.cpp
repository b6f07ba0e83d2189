// Multiscale atom diagnostics (Baltoiu 2021): a row is suspicious if it is built from atoms that
// few rows use, or that carry little power, in dictionaries of several sizes.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "plugins/dictionary/atom_usage.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

constexpr std::array<const char*, 2> usage_measures{"usefulness", "power"};

/// For each measure, its mean over each row's atoms, weighted by their squared coefficients. NaN
/// for an empty code.
std::array<std::vector<double>, 2> measure_rows(const Signals& signals, const AtomUsage& usage,
                                                Index sparsity, const Workers& workers) {
  std::array<std::vector<double>, 2> measures;
  measures.fill(std::vector<double>(signals.size()));
  signals.for_each_code(
      Omp(usage.atoms, sparsity), workers, [&](Index row, const SparseCodes& codes, Index i) {
        double total = 0;
        for (const double x : codes.coefficients_of(i)) total += x * x;
        for (Index k = 0; k < codes.count[i]; ++k) {
          const double x = codes.coefficients_of(i)[k];
          measures[0][row] += x * x / total * usage.usefulness[codes.atoms_of(i)[k]];
          measures[1][row] += x * x / total * usage.power[codes.atoms_of(i)[k]];
        }
        if (total == 0) measures[0][row] = measures[1][row] = std::nan("");
      });
  return measures;
}

/// At most `count` of the values, rising and evenly spaced in rank. NaN is left out.
std::vector<double> order_statistics(std::vector<double> values, Index count) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  const auto size = std::ssize(values);
  if (size <= count) return values;
  std::vector<double> spaced(count);
  for (Index i = 0; i < count; ++i) spaced[i] = values[i * (size - 1) / (count - 1)];
  return spaced;
}

/// Ties count half. An empty code is an average row, so nothing lies above its NaN.
double share_above(std::span<const double> sorted, double value) {
  if (std::isnan(value) || sorted.empty()) return 0;
  const auto [low, high] = std::ranges::equal_range(sorted, value);
  return double((sorted.end() - low) + (sorted.end() - high)) / double(2 * sorted.size());
}

nlohmann::ordered_json class_quantiles(std::span<const double> measure, const LabelsView& labels) {
  std::vector<std::vector<double>> by_class(labels.classes.size());
  for (std::size_t row = 0; row < measure.size(); ++row) {
    if (labels.label[row] != LabelsView::unknown && !std::isnan(measure[row])) {
      by_class[labels.label[row]].push_back(measure[row]);
    }
  }
  std::vector<double> levels;
  for (int percent = 2; percent < 100; percent += 2) levels.push_back(percent / 100.0);
  auto classes = nlohmann::ordered_json::object();
  for (Index c = 0; c < labels.classes.size(); ++c) {
    if (by_class[c].empty()) continue;
    auto& quantiles = classes[std::string(labels.classes[c])];
    for (const double level : levels) quantiles.push_back(quantile(by_class[c], level));
  }
  return {{"levels", levels}, {"classes", classes}};
}

void learn_diagnostics(const Call& call, const Signals& signals) {
  const Index columns = signals.varying_columns();
  std::vector<Index> sizes;
  for (const double multiple : call.parameters().vector("sizes")) {
    sizes.push_back(std::max<Index>(1, std::llround(multiple * double(columns))));
    require_rows(signals.size(), sizes.back(), sizes.back(), "sizes");
  }
  if (sizes.empty()) throw Error("bad_parameter", R"("sizes" is empty; give at least one)");
  const Index sparsity =
      sparsity_of(call, std::clamp<Index>(columns / 3, 1, 3), std::ranges::min(sizes), columns);

  auto model = call.model();
  model.put_scalar("sparsity", sparsity);
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    const auto usage = AtomUsage::learn(call, signals, sizes[d], sparsity);
    usage.save(model, fmt::format(".{}", d));
    const auto measures = measure_rows(signals, usage, sparsity, workers_of(call));
    for (std::size_t m = 0; m < measures.size(); ++m) {
      model.put_vector(fmt::format("reference.{}.{}", usage_measures[m], d),
                       order_statistics(measures[m], 2048));
    }
  }
}

}  // namespace

void run_atom_diagnostics(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_diagnostics(call, signals);

  const auto model = call.model();
  const auto sizes = std::ssize(call.parameters().vector("sizes"));
  auto scores = call.output("scores");
  auto atoms = call.output("atoms");
  const auto score = scores.add_vector("score", signals.size());
  const std::array rank{scores.add_vector("column.low_usefulness", signals.size()),
                        scores.add_vector("column.low_power", signals.size())};
  auto quantiles = nlohmann::ordered_json::object();
  for (Index d = 0; d < sizes; ++d) {
    const auto usage = AtomUsage::load(model, signals.dimension(), fmt::format(".{}", d));
    usage.save(atoms, fmt::format(".{}", usage.atoms.rows));
    const auto measures =
        measure_rows(signals, usage, model_count(model, "sparsity"), workers_of(call));
    for (std::size_t m = 0; m < measures.size(); ++m) {
      const auto name = fmt::format("reference.{}.{}", usage_measures[m], d);
      const auto reference = model_matrix(model, name, Arrays::any, 1).flat();
      for (Index row = 0; row < signals.size(); ++row) {
        rank[m][row] += share_above(reference, measures[m][row]) / double(sizes);
      }
      if (!call.has("labels")) continue;
      quantiles[fmt::format("{} with {} atoms", usage_measures[m], usage.atoms.rows)] =
          class_quantiles(measures[m], call.input("labels").labels());
    }
  }

  const auto why = add_contributions(scores, signals.size(), Texts{"atom usefulness", "atom power"},
                                     Texts{"built from rarer atoms than {value:percent} of rows",
                                           "built from weaker atoms than {value:percent} of rows"},
                                     2);
  for (Index row = 0; row < signals.size(); ++row) {
    score[row] = (rank[0][row] + rank[1][row]) / 2;
    for (const std::int32_t m : {0, 1}) {
      why.offer(row, {m, rank[m][row] / (2 * score[row]), rank[m][row], 0.5});
    }
  }
  if (!quantiles.empty()) call.note_json("quantiles", quantiles.dump());
}

}  // namespace graphad::dictionary
