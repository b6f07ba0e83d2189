sources = files(
  '../fuzz/targets.cpp',
  'arrow_test.cpp',
  'corpus_test.cpp',
  'dialects_test.cpp',
  'exports_test.cpp',
  'parts_test.cpp',
  'times_test.cpp',
  'payments_test.cpp',
)
needs = declare_dependency(
  dependencies: jobs,
  compile_args: '-DFUZZ_CORPUS="@0@"'.format(meson.project_source_root() / 'tests/fuzz/corpus'),
)
