sources = files(
  'edge_weights.cpp',
  'evidence.cpp',
  'harmonic.cpp',
  'knn_graph.cpp',
  'known_cases.cpp',
  'laplacian.cpp',
  'module.cpp',
)
manifests = files(
  'harmonic.json',
  'knn_graph.json',
  'laplacian.json',
  'regularized_harmonic.json',
  'soft_harmonic.json',
)
