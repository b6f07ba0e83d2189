#include "plugins/rules/steps.hpp"
#include "rules_manifests.hpp"

GRAPHAD_MODULE(
    graphad::step<graphad::rules::run_rules>(graphad::rules::manifests::rules),
    graphad::step<graphad::rules::run_payment_rules>(graphad::rules::manifests::payment_rules),
    graphad::step<graphad::rules::run_only>(graphad::rules::manifests::only))
