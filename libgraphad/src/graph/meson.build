numerics_sources += files(
  'laplacian.cpp',
  'harmonic.cpp',
  'components.cpp',
  'csr.cpp',
  'knn.cpp',
  'cells.cpp',
  'k_means.cpp',
  'panel.cpp',
  'knn_graph.cpp',
  'ledger.cpp',
  'patterns_view.cpp',
  'small_graphs.cpp',
)
