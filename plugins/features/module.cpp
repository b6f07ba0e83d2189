#include "features_manifests.hpp"
#include "plugins/features/steps.hpp"

#define FEATURES_STEP(name) \
  graphad::step<graphad::features::run_##name>(graphad::features::manifests::name)

GRAPHAD_MODULE(FEATURES_STEP(account_features))
