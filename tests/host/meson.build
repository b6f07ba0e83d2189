sources = files(
  'parameters_test.cpp',
  'pipeline_test.cpp',
  'statistics_test.cpp',
  'texts_test.cpp',
  'workers_test.cpp',
)
