#include "baselines_manifests.hpp"
#include "plugins/baselines/steps.hpp"

namespace baselines = graphad::baselines;

GRAPHAD_MODULE(graphad::step<baselines::run_class_lof>(baselines::manifests::class_lof),
               graphad::step<baselines::run_cross_outlier>(baselines::manifests::cross_outlier),
               graphad::step<baselines::run_graph_cuts>(baselines::manifests::graph_cuts),
               graphad::step<baselines::run_one_class_svm>(baselines::manifests::one_class_svm),
               graphad::step<baselines::run_random_forest>(baselines::manifests::random_forest),
               graphad::step<baselines::run_svm_cad>(baselines::manifests::svm_cad),
               graphad::step<baselines::run_weighted_knn>(baselines::manifests::weighted_knn))
