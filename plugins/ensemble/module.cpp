#include "ensemble_manifests.hpp"
#include "plugins/ensemble/steps.hpp"

#define ENSEMBLE_STEP(name) \
  graphad::step<graphad::ensemble::run_##name>(graphad::ensemble::manifests::name)

GRAPHAD_MODULE(ENSEMBLE_STEP(combine_scores), ENSEMBLE_STEP(core_distance),
               ENSEMBLE_STEP(covariance_distance), ENSEMBLE_STEP(isolation_forest),
               ENSEMBLE_STEP(stack), ENSEMBLE_STEP(suspicion), ENSEMBLE_STEP(tail_sum))
