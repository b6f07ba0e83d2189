# Finds graphad through pkg-config, or else builds it from subprojects/graphad.
project('graphad_examples', 'c', 'cpp', default_options: ['cpp_std=c++20'])

graphad = dependency('graphad', fallback: 'graphad')
executable('score_file', 'score_file.cpp', dependencies: graphad)
executable('score_boost', 'score_boost.cpp', dependencies: [graphad, dependency('boost')])
executable('score_eigen', 'score_eigen.cpp', dependencies: [graphad, dependency('eigen3')])
executable(
  'solve_laplacian',
  'solve_laplacian.cpp',
  dependencies: [graphad, dependency('boost'), dependency('eigen3')],
)

# The same program with graphad and its modules inside.
executable('score_file_static', 'score_file.cpp', dependencies: dependency('graphad-static'))

headers = graphad.partial_dependency(compile_args: true, includes: true)
shared_module('far_from_mean', 'far_from_mean.cpp', dependencies: headers, name_prefix: '')
shared_module('money_kept', 'money_kept.c', dependencies: headers, name_prefix: '')
shared_module('one_partner', 'one_partner.cpp', dependencies: headers, name_prefix: '')
configure_file(input: 'registry.json', output: 'registry.json', copy: true)
