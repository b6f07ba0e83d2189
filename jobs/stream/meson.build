jobs_sources += files(
  'checkpoint.cpp',
  'class_list.cpp',
  'path_lock.cpp',
  'payment_scorer.cpp',
  'payment_window.cpp',
  'result_lines.cpp',
  'stream.cpp',
  'stream_payments.cpp',
  'table_scorer.cpp',
  'time_jumps.cpp',
  'window_scorer.cpp',
)
