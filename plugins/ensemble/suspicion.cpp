#include <fmt/core.h>

#include <numeric>

#include "plugins/ensemble/steps.hpp"
#include "support/matrix.hpp"

namespace graphad::ensemble {
namespace {

std::int32_t bad_class(const Port& evidence) {
  const auto positive = evidence.has("positive") ? evidence.scalar<std::int32_t>("positive") : -1;
  if (positive >= 0) return positive;
  const auto classes = evidence.texts("classes");
  std::string names;
  for (Index c = 0; c < std::min<Index>(classes.size(), 8); ++c) {
    names += fmt::format("{}\"{}\"", c > 0 ? ", " : "", classes[c]);
  }
  throw Error("no_positive_class",
              fmt::format("which of the labels {}{} means bad? Name it with --positive", names,
                          classes.size() > 8 ? ", ..." : ""));
}

/// The bad class's share of all support. Where no other class has any, the labels are known cases
/// alone, and a row that they do not reach is taken to be good.
double chance_without_evidence(ConstMatrix support, std::int32_t positive) {
  double bad = 0;
  double other = 0;
  for (Index i = 0; i < support.rows; ++i) {
    for (Index c = 0; c < support.columns; ++c) {
      (c == positive ? bad : other) += std::min(support(i, c), 1.0);
    }
  }
  return other > 0 ? std::min(0.5, bad / (bad + other)) : 0;
}

}  // namespace

void run_suspicion(const Call& call) {
  const auto evidence = call.input("evidence");
  const auto support = evidence.matrix("values");
  const auto positive = bad_class(evidence);
  if (call.learning()) {
    call.model().put_scalar("base_rate", chance_without_evidence(support, positive));
  }
  const double base_rate = call.model().scalar("base_rate");

  auto output = call.output("scores");
  const auto score = output.add_vector("score", support.rows);
  Texts status;
  Index undecided = 0;
  for (Index i = 0; i < support.rows; ++i) {
    const auto row = support.row(i);
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    // Support that falls short of 1 is an opinion withheld, and the base rate stands in for it.
    const double withheld = total < 1 - 1e-12 ? 1 - total : 0;
    score[i] = (row[positive] + withheld * base_rate) / (total + withheld);
    status.push_back(total > 0 ? "" : "undecided");
    undecided += Index(total == 0);
  }
  output.put_texts("column.status", status);
  output.put_all(evidence, "why.");
  call.note("undecided", double(undecided));
}

}  // namespace graphad::ensemble
