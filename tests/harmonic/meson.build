sources = files(
  'backbone_test.cpp',
  'core_test.cpp',
  'harmonic_test.cpp',
  'knn_graph_test.cpp',
  'laplacian_test.cpp',
  'online_test.cpp',
)
