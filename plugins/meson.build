# Each family's meson.build sets `sources`, `manifests` and, if it links more than the numerics, `needs`.
families = [
  'baselines',
  'connectivity',
  'dictionary',
  'ensemble',
  'features',
  'harmonic',
  'patterns',
  'separable',
]

fs = import('fs')
exports = meson.current_source_dir() / 'exports.map'
modules = []
module_files = []
family_libraries = {}
foreach family : families
  if not fs.exists(family / 'meson.build')
    continue
  endif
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
  configuration: {'modules': ', '.join(module_files)},
  install_dir: module_dir,
)
alias_target('modules', modules)
