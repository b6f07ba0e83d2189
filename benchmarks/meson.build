programs = []
programs += executable(
  'dictionary_trials',
  files('../tests/support/steps.cpp', 'dictionary_trials.cpp'),
  include_directories: root_include,
  dependencies: [host, family_libraries['dictionary']],
  build_by_default: false,
)
programs += executable(
  'graph_trials',
  files('../tests/support/steps.cpp', 'graph_trials.cpp'),
  include_directories: root_include,
  dependencies: [host, numerics],
  build_by_default: false,
)
programs += executable(
  'load_graph',
  'load_graph.cpp',
  dependencies: jobs,
  build_by_default: false,
)
programs += executable(
  'separable_trials',
  'separable_trials.cpp',
  include_directories: root_include,
  dependencies: numerics,
  build_by_default: false,
)

alias_target('benchmarks', programs)
