# Through the shared library and its installed headers alone, as a caller would.
test(
  'api',
  executable(
    'test_api',
    '../support/main.cpp',
    'api_test.cpp',
    dependencies: [blas, doctest, graphad_dep, openmp],
    override_options: ['optimization=0'],
  ),
  suite: 'unit',
  depends: modules,
)
