#include "harmonic_manifests.hpp"
#include "plugins/harmonic/online_harmonic.hpp"
#include "plugins/harmonic/steps.hpp"

namespace graphad::harmonic {

GRAPHAD_MODULE(step<run_knn_graph>(manifests::knn_graph), step<run_laplacian>(manifests::laplacian),
               step<run_harmonic>(manifests::harmonic),
               step<run_regularized_harmonic>(manifests::regularized_harmonic),
               step<run_soft_harmonic>(manifests::soft_harmonic),
               step<run_backbone>(manifests::backbone),
               streaming_step<run_online_harmonic, OnlineHarmonic>(manifests::online_harmonic))

}  // namespace graphad::harmonic
