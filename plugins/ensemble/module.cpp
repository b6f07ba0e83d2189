#include "ensemble_manifests.hpp"
#include "plugins/ensemble/steps.hpp"

#define ENSEMBLE_STEP(name) \
  graphad::step<graphad::ensemble::run_##name>(graphad::ensemble::manifests::name)

GRAPHAD_MODULE(ENSEMBLE_STEP(combine_scores), ENSEMBLE_STEP(stack), ENSEMBLE_STEP(suspicion))
