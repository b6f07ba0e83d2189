// Prints one figure to a line for dictionary.py and sparse_coding.py.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "support/stopwatch.hpp"
#include "tests/dictionary/trials.hpp"

namespace graphad::planted {
namespace {

void print_mean(const std::string& name, int runs, const std::function<double(int seed)>& trial) {
  double sum = 0;
  for (int seed = 1; seed <= runs; ++seed) sum += trial(seed);
  fmt::print("{} {}\n", name, sum / runs);
}

void print_rankings(Index odd_atoms) {
  constexpr int runs = 3;
  std::map<std::string, double> sums;
  for (int seed = 1; seed <= runs; ++seed) {
    for (const std::string step : {"error_filter", "usefulness_filter"}) {
      const auto trial = ranking_trial(seed, step, odd_atoms);
      sums[step + "_kept"] += trial.kept();
      sums[step + "_anomalies"] += trial.kept(true);
      sums[step + "_auc"] += trial.auc();
    }
    const auto trial = ranking_trial(seed, "atom_diagnostics", odd_atoms);
    sums["usefulness_auc"] += trial.auc("column.low_usefulness");
    sums["power_auc"] += trial.auc("column.low_power");
  }
  for (const auto& [name, sum] : sums) fmt::print("{}_{} {}\n", name, odd_atoms, sum / runs);
}

void print_accuracy() {
  using enum dictionary::AtomUpdate;
  print_mean("omp", 10, omp_trial);
  print_mean("ak_svd", 5, [](int seed) { return learning_trial(seed, approximate); });
  print_mean("k_svd", 5, [](int seed) { return learning_trial(seed, exact); });
  const auto bayesian = sbl_trial(1);
  fmt::print("sbl_error {}\nsbl_noise {}\n", bayesian.relative_error, bayesian.noise_ratio);
  print_mean("lc_ksvd", 3, [](int seed) { return lc_ksvd_trial(seed, classifier_settings()); });
  print_mean("lc_ksvd_signs", 5, [](int seed) { return lc_ksvd_trial(seed, "{}", true); });
  for (const std::string mode : {"online", "frozen"}) {
    print_mean("drift_" + mode, 8, [&](int seed) { return drift_trial(seed, mode); });
  }
  print_rankings(24);
  print_rankings(6);
}

double fastest_seconds(int repeats, const std::function<void()>& work) {
  double fastest = HUGE_VAL;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch watch;
    work();
    fastest = std::min(fastest, watch.seconds());
  }
  return fastest;
}

void print_step_speed() {
  Random random(1);
  const auto table = noisy_signals(gaussian_atoms(24, 37, random), 500'000, 3, random);
  const testing::Inputs inputs{{"features", testing::features_of(table)}};
  const auto score = [&] { testing::run("dictionary_error", inputs, {.threads = 1}); };
  fmt::print("error_seconds {}\n", fastest_seconds(3, score));

  // Three classes and the shared block, of 16 atoms each.
  const auto rows = noisy_signals(gaussian_atoms(64, 32, random), 100'000, 4, random);
  std::vector<std::int32_t> labels(1000);
  for (Index k = 0; k < 1000; ++k) labels[k] = (rows(k, 0) > 0 ? 1 : 0) + (rows(k, 1) > 0 ? 1 : 0);
  testing::Setup setup{.with = R"({"atoms_per_class": 16})", .threads = 1};
  setup.model = testing::run("toddler", labelled(row_range(rows, 0, 1000), labels), setup).model;
  const testing::Inputs batch{{"features", testing::features_of(rows)}};
  testing::Stream stream("toddler", setup);
  fmt::print("toddler_rows_per_second {}\n",
             double(rows.rows) / fastest_seconds(1, [&] { stream.push(batch); }));
}

/// Raw doubles, 64 to a row.
Matrix read_rows(const std::filesystem::path& path) {
  const auto bytes = Index(std::filesystem::file_size(path));
  Matrix rows(bytes / Index(64 * sizeof(double)), 64);
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(rows.values.data()), bytes);
  return rows;
}

void print_omp(const Matrix& signals, const Matrix& atoms) {
  SparseCodes codes;
  const double seconds = fastest_seconds(5, [&] { codes = Omp(atoms, 8).encode(signals); });
  const auto residuals = dictionary::residuals_of(signals, atoms, codes).values;
  fmt::print("seconds {}\nrmse {}\n", seconds,
             std::sqrt(inner(residuals, residuals) / double(residuals.size())));
}

void print_learning_time(const Matrix& signals, const std::filesystem::path& result,
                         const std::string& iterations) {
  const testing::Inputs inputs{{"features", testing::features_of(signals)}};
  const auto with = R"({"atoms": 256, "sparsity": 8, "iterations": )" + iterations + "}";
  const Stopwatch watch;
  const auto learnt = testing::run("learn_dictionary", inputs, {.with = with, .threads = 1});
  fmt::print("seconds {}\n", watch.seconds());
  const auto atoms = learnt["dictionary"].matrix("atoms").flat();
  std::ofstream(result, std::ios::binary)
      .write(reinterpret_cast<const char*>(atoms.data()), Index(atoms.size_bytes()));
}

}  // namespace
}  // namespace graphad::planted

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  using namespace graphad::planted;
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (count == 2 && words[0] == "accuracy") {
    print_accuracy();
  } else if (count == 2 && words[0] == "speed") {
    print_step_speed();
  } else if (count == 4 && words[0] == "omp") {
    print_omp(read_rows(words[1]), read_rows(words[2]));
  } else if (count == 5 && words[0] == "learn") {
    print_learning_time(read_rows(words[1]), words[2], words[3]);
  } else {
    fmt::print(stderr, "usage: accuracy | speed | omp SIGNALS ATOMS | learn SIGNALS ATOMS COUNT\n");
    return 2;
  }
}
