sources = files(
  'ledger.cpp',
  'separable.cpp',
)
