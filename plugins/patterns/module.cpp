#include "patterns_manifests.hpp"
#include "plugins/patterns/steps.hpp"

GRAPHAD_MODULE(
    graphad::step<graphad::patterns::run_patterns>(graphad::patterns::manifests::patterns),
    graphad::step<graphad::patterns::run_cases>(graphad::patterns::manifests::cases))
