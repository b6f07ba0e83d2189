#include "plugins/baselines/forest.hpp"
#include "plugins/baselines/steps.hpp"
#include "support/classes.hpp"

namespace graphad::baselines {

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
                                .leaf = call.integer("leaf"),
                                .sample = call.integer("sample"),
                                .seed = call.seed()};
    drawn = grow_forest(points, labels.label, labels.classes.size(), options, workers, model);
  }
  auto evidence = call.output("evidence");
  forest_votes(model, points, drawn, workers, add_evidence(evidence, points.rows, model));
}

}  // namespace graphad::baselines
