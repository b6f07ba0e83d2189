sources = files(
  'classifier_test.cpp',
  'coding_steps_test.cpp',
  'contracts_test.cpp',
  'dictionary_error_test.cpp',
  'filters_test.cpp',
  'ksvd_test.cpp',
  'omp_test.cpp',
  'sbl_test.cpp',
)
