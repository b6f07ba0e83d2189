numerics_sources += files(
  'components.cpp',
  'csr.cpp',
  'knn.cpp',
  'knn_graph.cpp',
  'ledger.cpp',
)
