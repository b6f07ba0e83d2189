source_sources = files(
  'batch.cpp',
  'frame_source.cpp',
  'json_lines.cpp',
  'networkx_source.cpp',
  'open.cpp',
  'records.cpp',
  'source.cpp',
  'text_source.cpp',
)
formats_sources += source_sources
