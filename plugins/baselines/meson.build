sources = files(
  'class_lof.cpp',
  'cross_outlier.cpp',
  'forest_growth.cpp',
  'forest_votes.cpp',
  'module.cpp',
  'problem.cpp',
  'random_forest.cpp',
  'reasons.cpp',
  'svm.cpp',
  'svm_steps.cpp',
  'weighted_knn.cpp',
)
manifests = files(
  'class_lof.json',
  'cross_outlier.json',
  'graph_cuts.json',
  'one_class_svm.json',
  'random_forest.json',
  'svm_cad.json',
  'weighted_knn.json',
)
needs = [cpp.find_library('svm')]
