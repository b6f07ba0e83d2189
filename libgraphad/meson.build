public_include = include_directories('include')
private_include = include_directories('include', 'src')

numerics_sources = files(
  'src/support/class_profiles.cpp',
  'src/support/classes.cpp',
  'src/support/column_test.cpp',
  'src/support/column_reasons.cpp',
  'src/support/digest.cpp',
  'src/support/known_ids.cpp',
  'src/support/parallel.cpp',
  'src/support/platform.cpp',
  'src/support/random.cpp',
  'src/support/scaling.cpp',
  'src/support/statistics.cpp',
  'src/support/time_bulk.cpp',
  'src/support/thread_pool.cpp',
  'src/support/wording.cpp',
)
subdir('src/graph')
subdir('src/linalg')

# Each module gets its own hidden copy, so that no C++ type crosses between shared objects.
numerics_needs = [blas, boost, cholmod, dl, eigen, fmt, openmp]
numerics = declare_dependency(
  link_with: static_library(
    'numerics',
    numerics_sources,
    include_directories: private_include,
    dependencies: numerics_needs,
    gnu_symbol_visibility: 'inlineshidden',
  ),
  include_directories: private_include,
  dependencies: numerics_needs,
)

subdir('src/host')
