# Through the shared library and its installed headers alone, as a caller would.
test(
  'api',
  executable(
    'test_api',
    '../support/main.cpp',
    'api_test.cpp',
    'graph_test.cpp',
    dependencies: [blas, doctest, graphad_dep, openmp],
    override_options: ['optimization=0'],
  ),
  suite: 'unit',
  depends: modules,
)

test(
  'solve_laplacian',
  executable(
    'solve_laplacian',
    '../../examples/solve_laplacian.cpp',
    dependencies: [boost, eigen, graphad_dep],
    override_options: ['optimization=0'],
  ),
  suite: 'unit',
)
