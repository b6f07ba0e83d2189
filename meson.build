project(
  'graphad',
  'c',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
# Designated initialisers leave fields at their defaults on purpose; the next two misfire in g++ 12, and
# the last in unity builds.
add_project_arguments(
  cpp.get_supported_arguments(
    '-Wshadow=local',
    '-Wno-missing-field-initializers',
    '-Wno-restrict',
    '-Wno-stringop-overflow',
    '-Wno-subobject-linkage',
    '-fno-math-errno',
  ),
  language: 'cpp',
)

blas = dependency('openblas', include_type: 'system')
boost = dependency('boost', include_type: 'system', required: false)
if not boost.found()
  # Meson overlooks a Boost that is only headers, which are all that we use.
  cpp.has_header('boost/version.hpp', required: true)
endif
cholmod = dependency('', required: false)
if get_option('cholmod')
  cholmod = cpp.find_library('cholmod', has_headers: ['suitesparse/cholmod.h'])
endif
dl = dependency('dl')
eigen = dependency('eigen3', include_type: 'system')
fmt = dependency('fmt')
if fmt.version().version_compare('>=12')
  # Keeps fmt::format in fmt/core.h, which in earlier versions is much the faster header to compile.
  fmt = declare_dependency(dependencies: fmt, compile_args: '-DFMT_DEPRECATED_HEAVY_CORE')
endif
json = dependency('nlohmann_json')
openmp = dependency('openmp')

# Around the numerics most of a compiler's time goes into the same JSON and standard headers, so
# those sources are compiled a dozen at a time.
in_batches = ['unity=on', 'unity_size=12']

python = find_program('python3')
embed = [python, files('tools/embed.py')]
root_include = include_directories('.')
relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']

# The library, or Python's extension, finds its modules in the folder graphad beside itself.
if get_option('python')
  python_installation = import('python').find_installation(pure: false)
  module_dir = python_installation.get_install_dir() / 'graphad/graphad'
else
  module_dir = get_option('libdir') / 'graphad'
endif

subdir('libgraphad')
subdir('plugins')
subdir('formats')
subdir('jobs')
subdir('api')
subdir('cli')
if get_option('python')
  subdir('python')
  subdir_done()
endif
subdir('tools')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('benchmarks')
endif
if get_option('fuzzers')
  subdir('tests/fuzz')
endif
