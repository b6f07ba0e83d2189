formats_sources += files(
  'column_names.cpp',
  'layout.cpp',
  'schema.cpp',
  'separators.cpp',
)
