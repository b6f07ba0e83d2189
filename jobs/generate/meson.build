jobs_sources += files(
  'generate.cpp',
  'transactions.cpp',
)
