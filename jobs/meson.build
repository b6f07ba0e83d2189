jobs_needs = [formats]
jobs_sources = files(
  'blank_scores.cpp',
  'choose.cpp',
  'config.cpp',
  'drift.cpp',
  'evaluate.cpp',
  'execute.cpp',
  'inspect.cpp',
  'method_steps.cpp',
  'model.cpp',
  'model_card.cpp',
  'option_table.cpp',
  'outputs.cpp',
  'presets.cpp',
  'provenance.cpp',
  'regroup.cpp',
  'run.cpp',
)
subdir('backtest')
subdir('generate')
subdir('input')
subdir('investigate')
subdir('presets')
subdir('stream')
subdir('buckets')

tables = files('commands.json', 'methods.json', 'options.json')
embedded = {}
foreach name, input : {'presets': presets, 'tables': tables}
  header = custom_target(
    input: input,
    output: name + '_embedded.hpp',
    command: [embed, 'graphad::' + name, '@OUTPUT@', '@INPUT@'],
  )
  embedded += {name: header}
  jobs_sources += header
endforeach
configure_file(
  input: 'version.hpp.in',
  output: 'version.hpp',
  configuration: {'version': meson.project_version(), 'eigen': eigen.version()},
)

jobs_library = static_library(
  'jobs',
  jobs_sources,
  dependencies: jobs_needs,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: in_batches,
)
jobs = declare_dependency(link_with: jobs_library, dependencies: jobs_needs)
