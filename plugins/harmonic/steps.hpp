#pragma once

#include <graphad/plugin.hpp>

namespace graphad::harmonic {

void run_knn_graph(const Call& call);
void run_laplacian(const Call& call);
void run_harmonic(const Call& call);
void run_regularized_harmonic(const Call& call);
void run_soft_harmonic(const Call& call);
void run_soft_harmonic_round(const Call& call);
void run_backbone(const Call& call);
void run_online_harmonic(const Call& call);

}  // namespace graphad::harmonic
