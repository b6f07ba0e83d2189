sources = files(
  'backbone.cpp',
  'edge_weights.cpp',
  'embedding.cpp',
  'evidence.cpp',
  'harmonic.cpp',
  'harmonic_rounds.cpp',
  'k_centres.cpp',
  'knn_graph.cpp',
  'laplacian.cpp',
  'module.cpp',
  'online_harmonic.cpp',
  'online_solution.cpp',
  'quantised.cpp',
)
manifests = files(
  'backbone.json',
  'harmonic.json',
  'knn_graph.json',
  'laplacian.json',
  'online_harmonic.json',
  'regularized_harmonic.json',
  'soft_harmonic.json',
)
