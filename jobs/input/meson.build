jobs_sources += files(
  'describe.cpp',
  'edge_filters.cpp',
  'load.cpp',
  'options.cpp',
)
