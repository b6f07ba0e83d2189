command_library = static_library(
  'command',
  files(
    'commands.cpp',
    'evaluate.cpp',
    'generate.cpp',
    'input_flags.cpp',
    'inspect.cpp',
    'parse.cpp',
    'plugins.cpp',
    'program.cpp',
    'scoring.cpp',
    'stream.cpp',
    'terminal.cpp',
  ),
  dependencies: [jobs, dependency('CLI11')],
  gnu_symbol_visibility: 'inlineshidden',
  # Nothing here is hot, and CLI11 takes long to optimise.
  override_options: ['optimization=1'],
)
command = declare_dependency(link_with: command_library, dependencies: jobs)

graphad_program = executable(
  'graphad',
  'main.cpp',
  dependencies: command,
  install: not get_option('python'),
)
