sources = files(
  'harmonic_test.cpp',
  'knn_graph_test.cpp',
  'laplacian_test.cpp',
)
