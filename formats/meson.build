formats_needs = [host, dependency('expat'), dependency('iconv'), dependency('zlib')]
formats_sources = files('model_file.cpp')
subdir('arrow')
subdir('findings')
subdir('read')
subdir('report')
subdir('sniff')
subdir('source')
subdir('sink')
subdir('store')

formats_library = static_library(
  'formats',
  formats_sources,
  include_directories: root_include,
  dependencies: formats_needs,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: in_batches,
)
formats = declare_dependency(
  link_with: formats_library,
  include_directories: root_include,
  dependencies: formats_needs,
)
