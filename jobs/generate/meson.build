jobs_sources += files(
  'core.cpp',
  'generate.cpp',
  'graphs.cpp',
  'transactions.cpp',
)
