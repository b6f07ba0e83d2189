#include "plugins/baselines/forest.hpp"
#include "plugins/baselines/reasons.hpp"
#include "plugins/baselines/steps.hpp"
#include "support/classes.hpp"

namespace graphad::baselines {
namespace {

/// With few columns the trees are much alike, so their mean does little to dilute a wrong label.
Index leaf_size(const Call& call, Index columns) {
  if (!call.is("leaf", "auto")) return call.integer("leaf");
  return std::max<Index>(3, 16 / std::max<Index>(columns, 2));
}

}  // namespace

void run_random_forest(const Call& call) {
  const auto points = call.input("features").features().values;
  const auto workers = workers_of(call);
  auto model = call.model();
  std::vector<std::vector<bool>> drawn;
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    require_classes(labels);
    put_classes(model, labels);
    const ForestOptions options{.trees = call.integer("trees"),
                                .leaf = leaf_size(call, points.columns),
                                .sample = call.integer("sample"),
                                .seed = call.seed()};
    drawn = grow_forest(points, labels.label, labels.classes.size(), options, workers, model);
  }
  auto evidence = call.output("evidence");
  forest_votes(model, points, drawn, workers, add_evidence(evidence, points.rows, model));
  explain_evidence(call);
}

}  // namespace graphad::baselines
