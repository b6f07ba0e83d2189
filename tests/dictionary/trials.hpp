// One seeded run of each method on planted data. The tests take one; the benchmark, the mean.
#pragma once

#include <numbers>

#include "linalg/sbl.hpp"
#include "plugins/dictionary/ksvd.hpp"
#include "support/statistics.hpp"
#include "tests/dictionary/planted.hpp"
#include "tests/support/steps.hpp"

namespace graphad::planted {

inline testing::Outcome run_on(const std::string& step, ConstMatrix table,
                               const testing::Setup& setup = {}) {
  return testing::run(step, {{"features", testing::features_of(table)}}, setup);
}

inline testing::Inputs labelled(ConstMatrix table, std::span<const std::int32_t> labels) {
  const auto features = testing::features_of(table);
  return {{"features", features},
          {"labels", testing::labels_of(features.rows, {labels.begin(), labels.end()})}};
}

inline std::vector<double> scores_in(const testing::Outcome& outcome) {
  return take_column(outcome["scores"].matrix("score"), 0);
}

inline std::vector<double> dense_code(const SparseCodes& codes, Index signal, Index atoms) {
  std::vector<double> code(atoms);
  for (Index k = 0; k < codes.count[signal]; ++k) {
    code[codes.atoms_of(signal)[k]] = codes.coefficients_of(signal)[k];
  }
  return code;
}

/// The share of 1000 noiseless codes that OMP finds exactly.
inline double omp_trial(std::uint64_t seed) {
  Random random(seed);
  const auto atoms = gaussian_atoms(64, 32, random);
  const auto truth = gaussian_codes(1000, 64, 4, random);
  const auto codes = Omp(atoms, 4).encode(combine(truth, atoms));
  int exact = 0;
  for (Index k = 0; k < 1000; ++k) exact += distance(dense_code(codes, k, 64), truth.row(k)) < 1e-6;
  return exact / 1000.0;
}

/// The share of 50 planted atoms that are recovered.
inline double learning_trial(std::uint64_t seed, dictionary::AtomUpdate update, Index batch = 0) {
  Random random(seed);
  const auto truth = gaussian_atoms(50, 20, random);
  const auto signals = noisy_signals(truth, 1500, 3, random);
  const dictionary::LearningOptions options{.sparsity = 3,
                                            .iterations = 50,
                                            .update = update,
                                            .batch = batch,
                                            .replace_atoms = true,
                                            .warm_up = 25};
  return recovered(truth, dictionary::learn_atoms(signals, 50, options, random, {}));
}

/// Medians over 30 problems.
struct SblTrial {
  double relative_error = 0;
  double noise_ratio = 0;
};

inline SblTrial sbl_trial(std::uint64_t seed) {
  Random random(seed);
  std::vector<double> errors;
  std::vector<double> noise_ratios;
  for (int problem = 0; problem < 30; ++problem) {
    const auto atoms = gaussian_atoms(64, 32, random);
    const auto truth = gaussian_codes(1, 64, 5, random);
    auto signal = combine(truth, atoms);
    const double sigma = add_noise(signal, 40, random);
    const auto code = sbl(atoms, signal.values);
    errors.push_back(distance(code.coefficients, truth.values) /
                     std::sqrt(inner(truth.values, truth.values)));
    noise_ratios.push_back(code.noise / sigma);
  }
  return {median(errors), median(noise_ratios)};
}

struct RankingTrial {
  testing::Outcome outcome;
  std::vector<std::uint8_t> anomalous;

  [[nodiscard]] double auc(const char* array = "score") const {
    return roc_auc(outcome["scores"].vector(array), anomalous);
  }
  [[nodiscard]] double kept(bool only_anomalies = false) const {
    const auto selected = outcome["selection"].vector<std::uint8_t>("selected");
    return double(std::ranges::count(only_anomalies ? selected.last(100) : selected, 1));
  }
};

/// A step without labels, on the `contaminated` set.
inline RankingTrial ranking_trial(std::uint64_t seed, const std::string& step, Index odd_atoms,
                                  const std::string& more = "") {
  const std::map<std::string, std::string> sizes{
      {"error_filter", R"(, "atoms": 16)"},
      {"usefulness_filter", R"(, "atoms": 48, "anomalies": 100, "iterations": 20)"},
      {"atom_diagnostics", ""}};
  Random random(seed);
  const auto set = contaminated(odd_atoms, random);
  const auto with = R"({"scale": "none", "sparsity": 3)" + sizes.at(step) + more + "}";
  return {run_on(step, set.signals, {.with = with, .seed = seed}), set.anomalous};
}

inline constexpr auto paper_form = R"(, "form": "paper")";

inline std::string classifier_settings(const std::string& more = "") {
  return R"({"scale": "rows", "atoms_per_class": 8, "sparsity": 3, "iterations": 30)" + more + "}";
}

/// Balanced accuracy on 2000 signals, after learning from 200.
inline double lc_ksvd_trial(std::uint64_t seed, const std::string& with, bool signs = false) {
  Random random(seed);
  const auto set = two_classes(2200, 2200, 0, random, signs);
  auto known = set.labels;
  std::fill(known.begin() + 200, known.end(), -1);
  const auto outcome =
      testing::run("lc_ksvd", labelled(set.signals, known), {.with = with, .seed = seed});
  const auto support = take_column(outcome["evidence"].matrix("values"), 1);
  return balanced_accuracy(std::span(support).last(2000), std::span(set.labels).last(2000));
}

/// Balanced accuracy on the last 500 of 2000 unlabelled signals whose atoms turn by a right angle.
inline double drift_trial(std::uint64_t seed, const std::string& mode,
                          const std::string& more = "") {
  Random random(seed);
  const auto set = two_classes(2200, 200, std::numbers::pi / 2, random);
  testing::Setup setup{
      .with = classifier_settings(R"(, "folds": 2, "mode": ")" + mode + '"' + more), .seed = seed};
  const auto start = labelled(row_range(set.signals, 0, 200), std::span(set.labels).first(200));
  setup.model = testing::run("toddler", start, setup).model;
  const auto support =
      scores_in(testing::Stream("toddler", setup)
                    .push({{"features", testing::features_of(row_range(set.signals, 200, 2000))}}));
  return balanced_accuracy(std::span(support).last(500), std::span(set.labels).last(500));
}

}  // namespace graphad::planted
