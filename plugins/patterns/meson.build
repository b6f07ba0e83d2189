sources = files(
  'background.cpp',
  'cases_step.cpp',
  'dense.cpp',
  'fans.cpp',
  'find.cpp',
  'grouping.cpp',
  'module.cpp',
  'paths.cpp',
  'pattern.cpp',
  'patterns_step.cpp',
  'relays.cpp',
  'scatter_gather.cpp',
  'stakes.cpp',
)
manifests = files('cases.json', 'patterns.json')
