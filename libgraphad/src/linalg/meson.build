numerics_sources += files(
  'sparse_cholesky.cpp',
  'solver.cpp',
  'iterative.cpp',
  'approximate_cholesky.cpp',
  'dense.cpp',
  'logistic.cpp',
  'principal_components.cpp',
  'omp.cpp',
  'sbl.cpp',
  'separable.cpp',
  'separable_learning.cpp',
  'separable_sbl.cpp',
)
