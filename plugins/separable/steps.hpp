// The family's steps. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::separable {

void run_graph_kernel(const Call& call);
void run_member_scores(const Call& call);
void run_separable_laplacian(const Call& call);
void run_shape_features(const Call& call);
void run_subgraphs(const Call& call);

}  // namespace graphad::separable
