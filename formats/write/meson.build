formats_sources += files(
  'csv.cpp',
  'output_file.cpp',
  'ranking.cpp',
  'reasons.cpp',
  'record_writer.cpp',
  'scores.cpp',
  'values.cpp',
)
