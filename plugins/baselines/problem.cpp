#include "plugins/baselines/problem.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "support/classes.hpp"
#include "support/scaling.hpp"

namespace graphad::baselines {

Problem Problem::of(const Call& call, Index least) {
  const auto values = call.input("features").features().values;
  auto model = call.model();
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    require_classes(labels, least);
    put_classes(model, labels);
    Scaling::fit(values).save(model);
  }
  const auto classes = model.texts("classes");
  if (classes.size() < 2) throw Error("bad_model", "the model has fewer than two classes");
  return {Scaling::load(model, values.columns).apply(values),
          call.has("labels") ? labels_among(classes, call.input("labels").labels())
                             : std::vector(values.rows, LabelsView::unknown),
          classes};
}

std::span<double> Problem::add_scores(const Call& call) const {
  auto output = call.output("scores");
  Texts names;
  for (const auto c : label) names.push_back(c == LabelsView::unknown ? "" : classes[c]);
  output.put_texts("column.label", names);
  const auto scores = output.add_vector("score", points.rows);
  std::ranges::fill(scores, std::numeric_limits<double>::quiet_NaN());
  return scores;
}

void clear_trusted(const Call& call, std::span<double> scores) {
  if (!call.has("labels")) return;
  const auto trusted = call.input("labels").labels().trusted;
  double lowest = 0;
  for (const double score : scores) lowest = std::fmin(lowest, score);
  for (std::size_t row = 0; row < trusted.size(); ++row) {
    if (trusted[row] != 0 && !std::isnan(scores[row])) scores[row] = lowest;
  }
}

void require_affordable(double pairs, Index columns) {
  constexpr double cost_of_a_pair = 20;  // Beside its columns: an exponential, or a square root.
  constexpr double limit = 1e12;         // Of the order of half an hour on one core.
  const double operations = pairs * (double(columns) + cost_of_a_pair);
  if (operations <= limit) return;
  throw Error("too_large",
              fmt::format("this method is quadratic in the rows, and would need about {:.1e} "
                          "operations here (the limit is {:.0e}); give it a sample, or use the "
                          "default method",
                          operations, limit));
}

}  // namespace graphad::baselines
