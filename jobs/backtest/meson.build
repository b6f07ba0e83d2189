jobs_sources += files(
  'backtest.cpp',
  'charts.cpp',
  'earlier.cpp',
  'forward_test.cpp',
  'measures.cpp',
  'page.cpp',
  'schedule.cpp',
  'walk.cpp',
)
jobs_sources += custom_target(
  input: 'page.html',
  output: 'backtest_embedded.hpp',
  command: [embed, 'graphad::backtest_files', '@OUTPUT@', '@INPUT@'],
)
