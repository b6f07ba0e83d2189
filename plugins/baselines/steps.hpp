#pragma once

#include <graphad/plugin.hpp>

namespace graphad::baselines {

void run_class_lof(const Call& call);
void run_cross_outlier(const Call& call);
void run_graph_cuts(const Call& call);
void run_one_class_svm(const Call& call);
void run_random_forest(const Call& call);
void run_svm_cad(const Call& call);
void run_weighted_knn(const Call& call);

}  // namespace graphad::baselines
