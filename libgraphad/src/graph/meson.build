numerics_sources += files(
  'laplacian.cpp',
  'harmonic.cpp',
  'components.cpp',
  'csr.cpp',
  'knn.cpp',
  'knn_graph.cpp',
  'ledger.cpp',
  'small_graphs.cpp',
)
