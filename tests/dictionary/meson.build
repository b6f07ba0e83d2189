sources = files(
  'ksvd_test.cpp',
  'omp_test.cpp',
  'sbl_test.cpp',
)
