host_needs = [numerics, json, dependency('dl')]
host_library = static_library(
  'host',
  files(
    'json.cpp',
    'monitor.cpp',
    'value.cpp',
  ),
  dependencies: host_needs,
  gnu_symbol_visibility: 'inlineshidden',
)
host = declare_dependency(link_with: host_library, dependencies: host_needs)
