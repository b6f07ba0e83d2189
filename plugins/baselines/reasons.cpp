#include "plugins/baselines/reasons.hpp"

#include <optional>

#include "support/class_profiles.hpp"
#include "support/classes.hpp"
#include "support/parallel.hpp"

namespace graphad::baselines {
namespace {

/// Nothing from a model of release 0.1, which kept none.
std::optional<ClassProfiles> profiles_of(const Call& call, const FeaturesView& features) {
  auto model = call.model();
  const Index classes = model.texts("classes").size();
  if (call.learning())
    learn_profiles(model, features, call.input("labels").labels().label, classes);
  if (!model.has("raw_median")) return std::nullopt;
  return ClassProfiles(model, features, classes);
}

}  // namespace

void explain_evidence(const Call& call) {
  auto output = call.output("evidence");
  const auto evidence = output.matrix("values");
  const auto positive = output.scalar<std::int32_t>("positive");
  if (positive < 0 || positive >= evidence.columns || evidence.columns < 2) return;
  const auto features = call.input("features").features();
  const auto profiles = profiles_of(call, features);
  if (!profiles) return;
  const auto why = add_contributions(output, evidence.rows, features.columns, features.phrases);
  workers_of(call).for_blocks(evidence.rows, 1024, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      profiles->explain(row, strongest_rival(evidence.row(row), positive), positive, 1, why);
    }
  });
}

void explain_doubts(const Call& call, const Problem& problem, ConstMatrix margins) {
  const auto features = call.input("features").features();
  const auto profiles = profiles_of(call, features);
  if (!profiles) return;
  auto output = call.output("scores");
  const auto why =
      add_contributions(output, problem.points.rows, features.columns, features.phrases);
  for (const auto row : labelled_rows(problem.label)) {
    const auto own = problem.label[row];
    if (margins.rows > 0)
      profiles->explain(row, own, strongest_rival(margins.row(row), own), 1, why);
    if (why.cause(row, 0) < 0) profiles->explain_distance(row, own, why);
  }
}

}  // namespace graphad::baselines
