# The one that pip has brought, not the system's.
pybind11 = dependency('pybind11', method: 'config-tool', include_type: 'system')

# The command is a function of the extension, so a wheel needs no program and no shared library.
python_installation.extension_module(
  '_core',
  files('core/module.cpp'),
  installed_modules,
  link_with: api_library,
  dependencies: [command, pybind11],
  override_options: ['optimization=1'],
  install: true,
  subdir: 'graphad',
)

python_installation.install_sources(
  files(
    'graphad/__init__.py',
    'graphad/__main__.py',
    'graphad/_calls.py',
    'graphad/_columns.py',
    'graphad/_core.pyi',
    'graphad/_inputs.py',
    'graphad/_result.py',
    'graphad/_runs.py',
    'graphad/_steps.py',
    'graphad/dask.py',
    'graphad/py.typed',
    'graphad/sklearn.py',
  ),
  subdir: 'graphad',
)
