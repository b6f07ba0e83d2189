# The one that pip has brought, not the system's.
pybind11 = dependency('pybind11', method: 'config-tool', include_type: 'system')

# The command is a function of the extension, so a wheel needs no program and no shared library.
python_installation.extension_module(
  '_core',
  files('core/data.cpp', 'core/graph_layer.cpp', 'core/module.cpp', 'core/tables.cpp'),
  installed_modules,
  dependencies: [command, pybind11],
  override_options: ['optimization=1'],
  install: true,
  subdir: 'graphad',
)

shared_module(
  'arrow',
  'core/pyarrow_module.cpp',
  name_prefix: '',
  include_directories: [root_include, public_include],
  dependencies: [pybind11, python_installation.dependency()],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=1'],
  install: true,
  install_dir: module_dir,
)

package_dir = python_installation.get_install_dir() / 'graphad'
install_subdir('../libgraphad/include', install_dir: package_dir)
install_subdir(
  'graphad',
  exclude_directories: '__pycache__',
  strip_directory: true,
  install_dir: package_dir,
)
