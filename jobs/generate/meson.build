jobs_sources += files(
  'answers.cpp',
  'bank/bank.cpp',
  'bank/daily_life.cpp',
  'bank/files.cpp',
  'bank/schemes.cpp',
  'core.cpp',
  'generate.cpp',
  'graphs.cpp',
  'transactions.cpp',
)
