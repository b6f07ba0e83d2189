#include "features_manifests.hpp"
#include "plugins/features/steps.hpp"

#define FEATURES_STEP(name) \
  graphad::step<graphad::features::run_##name>(graphad::features::manifests::name)

GRAPHAD_MODULE(FEATURES_STEP(account_features), FEATURES_STEP(egonet_excess),
               FEATURES_STEP(neighbour_contrast), FEATURES_STEP(neighbour_means),
               FEATURES_STEP(scheme_surprise), FEATURES_STEP(table_features))
