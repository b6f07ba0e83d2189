#include "plugins/separable/steps.hpp"
#include "separable_manifests.hpp"

namespace graphad::separable {

GRAPHAD_MODULE(step<run_graph_kernel>(manifests::graph_kernel),
               step<run_member_scores>(manifests::member_scores),
               step<run_separable_laplacian>(manifests::separable_laplacian),
               step<run_shape_features>(manifests::shape_features),
               step<run_subgraphs>(manifests::subgraphs))

}  // namespace graphad::separable
