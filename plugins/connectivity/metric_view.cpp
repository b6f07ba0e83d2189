// Features in which Euclidean distance is one of the metrics that `blend` chooses among.
#include <fmt/core.h>

#include <cmath>

#include "graph/knn.hpp"
#include "linalg/dense.hpp"
#include "plugins/connectivity/metric.hpp"
#include "plugins/connectivity/steps.hpp"
#include "support/classes.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad::connectivity {
namespace {

/// How many columns beat every column's weight on shuffled labels. Among very many columns, the
/// best of the rest fit the labels by chance, the wrong ones too.
Index telling_columns(const Call& call, ConstMatrix points, std::span<const double> weights) {
  constexpr Index fewest = 8;
  const auto label = call.input("labels").labels().label;
  std::vector<std::int32_t> shuffled(label.begin(), label.end());
  Random(call.seed()).shuffle(shuffled);
  const double chance = std::ranges::max(feature_weights(points, shuffled, workers_of(call)));
  return std::max<Index>(
      fewest, std::ranges::count_if(weights, [&](double weight) { return weight > chance; }));
}

/// The columns that best tell a class from the rest, each weighted by how well it does.
Matrix weighted_view(const Call& call, ConstMatrix points) {
  auto model = call.model();
  if (call.learning()) {
    const auto label = call.input("labels").labels().label;
    const auto weights = feature_weights(points, label, workers_of(call));
    auto best = descending_order(weights);
    if (const Index most = call.integer("dimensions"); points.columns > most) {
      best.resize(std::min(most, telling_columns(call, points, weights)));
    }
    model.put_vector("kept", best);
    std::ranges::transform(best, model.add_vector("stretch", std::ssize(best)).begin(),
                           [&](Index j) { return std::sqrt(weights[j]); });
  }
  const auto kept = model.vector<std::int32_t>("kept");
  const auto stretch = model.vector("stretch", std::ssize(kept));
  if (!std::ranges::all_of(kept, [&](Index j) { return j >= 0 && j < points.columns; })) {
    throw Error("bad_model", "the model names a column that the table lacks");
  }
  Matrix view(points.rows, std::ssize(kept));
  for (Index i = 0; i < view.rows; ++i) {
    for (Index j = 0; j < view.columns; ++j) view(i, j) = points(i, kept[j]) * stretch[j];
  }
  return view;
}

/// With too few labelled rows per column, a map that is fitted to the labels separates the wrong
/// ones as well as the right, and hides them. Principal components do not look at labels.
Matrix narrowed(const Call& call, Matrix points) {
  constexpr Index rows_per_column = 5;
  const auto workers = workers_of(call);
  auto model = call.model();
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    const Index spare = std::ssize(labelled_rows(labels.label)) - labels.classes.size();
    const Index most = std::clamp<Index>(spare / rows_per_column, 2, call.integer("dimensions"));
    if (points.columns > most) {
      const auto components = PrincipalComponents::fit(points, most, call.seed(), workers);
      if (!components.variance.empty()) components.save(model);
    }
  }
  if (!model.has("components.mean")) return points;
  return PrincipalComponents::load(model, points.columns).apply(points, workers);
}

Matrix mapped_view(const Call& call, Matrix points, bool stretched) {
  auto model = call.model();
  if (stretched) {
    if (call.learning()) model.put_matrix("ranks", rank_table(points).view());
    replace_by_ranks(model.matrix("ranks", points.columns), points.view());
  }
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    const auto fit = stretched ? stretching_map : whitening_map;
    model.put_matrix("map", fit(points, labels.label, labels.classes.size()).view());
  }
  return project(points, model.matrix("map", points.columns, points.columns), workers_of(call));
}

}  // namespace

void run_metric_view(const Call& call) {
  const auto values = call.input("features").features().values;
  auto model = call.model();
  if (call.learning()) {
    require_classes(call.input("labels").labels());
    Scaling::fit(values).save(model);
  }
  // Ranks tame heavy tails by themselves, and clipping would only tie them.
  const bool stretched = call.is("metric", "stretched");
  const double clip = stretched ? Scaling::unclipped : call.number("clip");
  auto points = Scaling::load(model, values.columns).apply(values, clip);
  const auto view = call.is("metric", "weighted")
                        ? weighted_view(call, points)
                        : mapped_view(call, narrowed(call, std::move(points)), stretched);

  Texts names;
  for (Index j = 0; j < view.columns; ++j) {
    names.push_back(fmt::format("{}_{}", call.text("metric"), j + 1));
  }
  auto output = call.output("features");
  output.put_matrix("values", view.view());
  output.put_texts("columns", names);
}

}  // namespace graphad::connectivity
