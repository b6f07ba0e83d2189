#include "connectivity_manifests.hpp"
#include "plugins/connectivity/steps.hpp"

namespace connectivity = graphad::connectivity;

GRAPHAD_MODULE(graphad::step<connectivity::run_blend>(connectivity::manifests::blend),
               graphad::step<connectivity::run_connectivity>(connectivity::manifests::connectivity),
               graphad::step<connectivity::run_label_doubt>(connectivity::manifests::label_doubt),
               graphad::step<connectivity::run_metric_view>(connectivity::manifests::metric_view))
