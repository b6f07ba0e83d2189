sources = files(
  'ledger.cpp',
)
