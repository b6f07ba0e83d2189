# Each family's meson.build sets `sources`, `manifests` and, if it links more than the numerics, `needs`.
families = [
  'baselines',
  'connectivity',
  'dictionary',
  'ensemble',
  'features',
  'harmonic',
  'patterns',
  'payments',
  'queue',
  'rules',
  'separable',
]

exports = meson.current_source_dir() / 'exports.map'
modules = []
module_files = []
provides = []
family_libraries = {}
foreach family : families
  needs = []
  subdir(family)
  embedded = custom_target(
    input: manifests,
    output: family + '_manifests.hpp',
    command: [embed, 'graphad::' + family + '::manifests', '@OUTPUT@', '@INPUT@'],
  )
  entry = '-DGRAPHAD_MODULE_ENTRY=graphad_module_' + family
  # The archive serves the module, the unit tests and static linking alike.
  archive = static_library(
    family + '_steps',
    sources,
    embedded,
    cpp_args: entry,
    include_directories: root_include,
    dependencies: [numerics, needs],
    gnu_symbol_visibility: 'inlineshidden',
  )
  family_library = declare_dependency(link_with: archive, dependencies: [numerics, needs])
  family_libraries += {family: family_library}
  module_files += '"@0@.so"'.format(family)
  step_names = []
  foreach manifest : manifests
    step_names += '"@0@"'.format(import('fs').stem(manifest))
  endforeach
  provides += '"@0@.so": [@1@]'.format(family, ', '.join(step_names))
  modules += shared_module(
    family,
    'entry.c',
    c_args: entry,
    name_prefix: '',
    dependencies: family_library,
    link_args: ['-Wl,--version-script=' + exports, '-Wl,--no-undefined'],
    link_depends: exports,
    link_language: 'cpp',
    install: true,
    install_dir: module_dir,
  )
endforeach

configure_file(
  input: 'registry.json.in',
  output: 'graphad-registry.json',
  configuration: {'modules': ', '.join(module_files), 'provides': ',\n    '.join(provides)},
  install_dir: module_dir,
)

# Parquet and Arrow IPC files. It holds no steps, but is found among the modules.
arrow_exports = meson.project_source_root() / 'formats/arrow/module/exports.map'
pyarrow = get_option('arrow')
if pyarrow == ''
  arrow = dependency('parquet', version: '>=21', include_type: 'system', required: false)
else
  arrow = declare_dependency(
    compile_args: '-isystem' + pyarrow / 'include',
    link_args: run_command(
      'find', pyarrow, '-regex', '.*/lib\\(arrow\\|parquet\\)\\.so\\.[0-9]+',
      check: true,
    ).stdout().strip().split('\n'),
  )
endif
if arrow.found() and not get_option('python')
  modules += shared_module(
    'arrow',
    '../formats/arrow/module/arrow_cpp.cpp',
    name_prefix: '',
    include_directories: [root_include, public_include],
    dependencies: arrow,
    override_options: ['optimization=1'],
    link_args: ['-Wl,--version-script=' + arrow_exports, '-Wl,--no-undefined'],
    link_depends: arrow_exports,
    build_rpath: pyarrow,
    install_rpath: pyarrow,
    install: true,
    install_dir: module_dir,
  )
endif
alias_target('modules', modules)
