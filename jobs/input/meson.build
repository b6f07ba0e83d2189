input_sources = files(
  'describe.cpp',
  'edge_filters.cpp',
  'id_list.cpp',
  'keys.cpp',
  'links.cpp',
  'load.cpp',
  'options.cpp',
  'owners.cpp',
  'payment_rows.cpp',
  'rules.cpp',
)
jobs_sources += input_sources
