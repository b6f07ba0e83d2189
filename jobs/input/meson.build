jobs_sources += files(
  'describe.cpp',
  'edge_filters.cpp',
  'id_list.cpp',
  'keys.cpp',
  'links.cpp',
  'load.cpp',
  'options.cpp',
  'owners.cpp',
  'rules.cpp',
)
