command_library = static_library(
  'command',
  files(
    'backtest.cpp',
    'evaluate.cpp',
    'explain.cpp',
    'inspect.cpp',
    'parse.cpp',
    'plugins.cpp',
    'program.cpp',
    'reference.cpp',
    'rows.cpp',
    'terminal.cpp',
  ),
  dependencies: [api, dependency('CLI11')],
  gnu_symbol_visibility: 'inlineshidden',
  # Nothing here is hot, and CLI11 takes long to optimise.
  override_options: in_batches + ['optimization=1'],
)
command = declare_dependency(link_with: command_library, dependencies: api)

graphad_program = executable(
  'graphad',
  'main.cpp',
  dependencies: command,
  build_by_default: not get_option('python'),
  install: not get_option('python'),
)
