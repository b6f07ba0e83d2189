// Prints one figure to a line for separable.py: `accuracy` of the separable methods, or `speed`.
#include "tests/numerics/separable_trials.hpp"

#include <fmt/core.h>

#include <chrono>

#include "support/statistics.hpp"

namespace graphad::planted {
namespace {

void print_learning() {
  constexpr int runs = 10;
  double recovery = 0;
  double exact = 0;
  double left = 0;
  double right = 0;
  double ratio = 0;
  for (int seed = 1; seed <= runs; ++seed) {
    recovery += pair_recovery(seed);
    const auto problem = unknown_sizes(seed);
    const auto counts = counts_among_extras(problem);
    exact += counts.left == 10 && counts.right == 14 ? 1 : 0;
    const auto learnt = adapted(problem, seed);
    left += double(learnt.left.rows);
    right += double(learnt.right.rows);
    ratio += problem.error(learnt, 3) / problem.error(problem.truth, 3);
  }
  fmt::print("recovered {}\nexact_sizes {}\nleft {}\nright {}\nerror_ratio {}\n", recovery / runs,
             exact / runs, left / runs, right / runs, ratio / runs);
}

void print_coding(int decibels, int problems) {
  std::vector<double> errors;
  for (int seed = 1; seed <= problems; ++seed) {
    const auto problem = five_pairs(10, decibels, seed);
    errors.push_back(problem.code_error(sbl_2d(problem.truth, problem.signals.row(0))));
  }
  fmt::print("code_error_{} {}\n", decibels, median(errors));
}

/// Plain SBL is not charged for forming its dictionary.
void print_speed() {
  using Clock = std::chrono::steady_clock;
  std::vector<double> errors[2];
  std::chrono::duration<double> spent[2]{};
  for (int seed = 1; seed <= 15; ++seed) {
    const auto problem = five_pairs(16, 40, seed);
    const auto atoms = kronecker(problem.truth);
    const auto signal = problem.signals.row(0);
    for (const int plain : {0, 1}) {
      const auto start = Clock::now();
      const auto code = plain == 1 ? sbl(atoms, signal) : sbl_2d(problem.truth, signal);
      spent[plain] += Clock::now() - start;
      errors[plain].push_back(problem.code_error(code));
    }
  }
  fmt::print("seconds {}\nplain_seconds {}\nerror {}\nplain_error {}\n", spent[0].count(),
             spent[1].count(), median(errors[0]), median(errors[1]));
}

}  // namespace
}  // namespace graphad::planted

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  if (count > 1 && std::string_view(arguments[1]) == "speed") {
    graphad::planted::print_speed();
    return 0;
  }
  graphad::planted::print_learning();
  graphad::planted::print_coding(40, 100);
  graphad::planted::print_coding(20, 30);
}
