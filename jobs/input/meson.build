jobs_sources += files(
  'describe.cpp',
  'edge_filters.cpp',
  'load.cpp',
  'options.cpp',
)
jobs_sources += custom_target(
  input: 'options.json',
  output: 'options_embedded.hpp',
  command: [embed, 'graphad::input_text', '@OUTPUT@', '@INPUT@'],
)
