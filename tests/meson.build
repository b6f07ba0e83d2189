doctest = declare_dependency(
  dependencies: dependency('doctest'),
  compile_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
)
# Tests are mostly assertions, which compile much faster this way.
test_options = in_batches + ['optimization=1']

test_support = declare_dependency(
  link_whole: static_library(
    'test_support',
    files('support/main.cpp', 'support/steps.cpp'),
    include_directories: root_include,
    dependencies: [doctest, host],
    override_options: test_options,
  ),
  include_directories: root_include,
  dependencies: [doctest, host],
)

# One program for each folder. Its meson.build sets `sources`, and `needs` for what it links.
# The family rules is tested through the command.
suites = [
  'baselines',
  'connectivity',
  'dictionary',
  'ensemble',
  'features',
  'formats',
  'harmonic',
  'host',
  'investigate',
  'numerics',
  'patterns',
  'payments',
  'queue',
  'separable',
  'writers',
]
foreach suite : suites
  needs = []
  subdir(suite)
  test(
    suite,
    executable(
      'test_' + suite,
      sources,
      dependencies: [test_support, needs, family_libraries.get(suite, [])],
      override_options: test_options,
    ),
    suite: 'unit',
    depends: modules,
    timeout: 600,
  )
endforeach

subdir('api')

# pytest is looked for only when the test runs, which then fails if it is missing.
test(
  'command',
  find_program('env'),
  args: ['python3', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'cli'],
  env: {'GRAPHAD': graphad_program.full_path()},
  depends: [graphad_program, modules],
  suite: 'command',
  timeout: 1800,
  priority: 1,
  verbose: true,
)
