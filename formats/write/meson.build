formats_sources += files(
  'output_file.cpp',
)
