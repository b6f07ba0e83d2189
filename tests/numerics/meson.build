sources = files(
  'ledger.cpp',
  'separable.cpp',
  'csr_test.cpp',
  'dense_test.cpp',
)
