modules_from_bindir = run_command(
  relative_path,
  get_option('prefix') / module_dir,
  get_option('prefix') / get_option('bindir'),
  check: true,
).stdout()

host_needs = [numerics, json]
host_library = static_library(
  'host',
  files(
    'blas_guard.cpp',
    'call_frame.cpp',
    'check_value.cpp',
    'clipping.cpp',
    'json.cpp',
    'monitor.cpp',
    'pipeline.cpp',
    'plan.cpp',
    'processors.cpp',
    'registry.cpp',
    'step_call.cpp',
    'step_type.cpp',
    'value.cpp',
  ),
  cpp_args: '-DGRAPHAD_MODULES_FROM_BINDIR="@0@"'.format(modules_from_bindir),
  dependencies: host_needs,
  gnu_symbol_visibility: 'inlineshidden',
  # Meson 1.0 cannot archive a target whose sources fill its batches exactly.
  override_options: in_batches + ['unity_size=40'],
)
host = declare_dependency(link_with: host_library, dependencies: host_needs)
