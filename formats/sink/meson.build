formats_sources += files(
  'cells.cpp',
  'output_file.cpp',
  'scored_graph.cpp',
  'sinks.cpp',
  'text_lines.cpp',
  'values.cpp',
)
