jobs_sources += files(
  'generate.cpp',
  'graphs.cpp',
  'transactions.cpp',
)
