formats_sources += files(
  'csv.cpp',
  'output_file.cpp',
  'patterns.cpp',
  'ranking.cpp',
  'reasons.cpp',
  'record_writer.cpp',
  'scored_graph.cpp',
  'scores.cpp',
  'values.cpp',
)
