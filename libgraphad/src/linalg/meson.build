numerics_sources += files(
  'dense.cpp',
  'principal_components.cpp',
  'omp.cpp',
  'sbl.cpp',
  'separable.cpp',
  'separable_learning.cpp',
  'separable_sbl.cpp',
)
