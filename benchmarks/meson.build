executable(
  'separable_trials',
  'separable_trials.cpp',
  include_directories: root_include,
  dependencies: numerics,
  build_by_default: false,
)
