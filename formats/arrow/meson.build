arrow_sources = files(
  'decimals.cpp',
  'export.cpp',
  'field.cpp',
  'files.cpp',
  'load_module.cpp',
  'sink.cpp',
  'source.cpp',
)
formats_sources += arrow_sources
