soversion = '0'

api_library = static_library(
  'api',
  files(
    'cluster.cpp',
    'commands.cpp',
    'graph.cpp',
    'graph_arguments.cpp',
    'result.cpp',
    'steps.cpp',
    'tables.cpp',
  ),
  dependencies: jobs,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: in_batches,
)
api = declare_dependency(link_with: api_library, dependencies: jobs)
installed_modules = files('installed_modules.cpp')
if get_option('python')
  subdir_done()
endif

api_exports = meson.current_source_dir() / 'exports.map'
libgraphad = shared_library(
  'graphad',
  installed_modules,
  link_whole: api_library,
  dependencies: jobs,
  gnu_symbol_visibility: 'inlineshidden',
  # g++ exports functions that are cloned for AVX2, whatever their visibility.
  link_args: ['-Wl,--version-script=' + api_exports, '-Wl,--exclude-libs,libnumerics.a'],
  # The modules too, so that a parent project gets them with whatever target it builds.
  link_depends: [api_exports, modules],
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)

linked_families = ''
linked_needs = []
foreach family, library : family_libraries
  linked_families += ' X(@0@)'.format(family)
  linked_needs += library
endforeach
libgraphad_static = static_library(
  'graphad',
  configure_file(
    input: 'linked_modules.cpp.in',
    output: 'linked_modules.cpp',
    configuration: {'families': linked_families},
  ),
  link_whole: api_library,
  dependencies: [jobs, linked_needs],
  install: true,
)

graphad_dep = declare_dependency(link_with: libgraphad, include_directories: public_include)
graphad_static_dep = declare_dependency(
  link_with: libgraphad_static,
  include_directories: public_include,
)
meson.override_dependency('graphad', graphad_dep)
meson.override_dependency('graphad-static', graphad_static_dep)

install_subdir('../libgraphad/include/graphad', install_dir: get_option('includedir'))
install_data(presets, install_dir: get_option('datadir') / 'graphad/presets')
install_data('../docs/graphad.schema.json', install_dir: get_option('datadir') / 'graphad')

# The package files name no absolute path, so the installed tree can be moved.
static_needs = [
  '-ldl',
  '-lexpat',
  '-lfmt',
  '-lopenblas',
  '-lsqlite3',
  '-lsvm',
  '-lxgboost',
  '-lz',
  '-fopenmp',
]
foreach flag, library : {'-lcholmod': cholmod, '-lcpp-httplib': httplib}
  if library.found()
    static_needs += flag
  endif
endforeach
package = {
  'includedir': run_command(
    relative_path,
    get_option('prefix') / get_option('includedir'),
    get_option('prefix') / get_option('libdir'),
    check: true,
  ).stdout(),
  'soversion': soversion,
  'static_needs': ';'.join(static_needs),
  'version': meson.project_version(),
}
foreach name, libs : {
  'graphad': ['-L${libdir}', '-lgraphad'],
  'graphad-static': ['${libdir}/libgraphad.a'] + static_needs,
}
  configure_file(
    input: 'graphad.pc.in',
    output: name + '.pc',
    configuration: package + {'name': name, 'libs': ' '.join(libs)},
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endforeach
foreach name : ['graphadConfig.cmake', 'graphadConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: package,
    install_dir: get_option('libdir') / 'cmake/graphad',
  )
endforeach
