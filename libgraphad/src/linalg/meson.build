numerics_sources += files(
  'dense.cpp',
  'principal_components.cpp',
  'omp.cpp',
  'sbl.cpp',
)
