sources = files(
  'harmonic_test.cpp',
  'knn_test.cpp',
  'solver_test.cpp',
  'ledger.cpp',
  'separable.cpp',
  'csr_test.cpp',
  'dense_test.cpp',
)
