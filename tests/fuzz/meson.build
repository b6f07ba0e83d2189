# Only clang has libFuzzer; `./dev fuzz` configures a build for it.
# The readers need little of the library, and the rest is slow to compile under sanitizers.
fuzz_needs = [dependency('expat'), dependency('zlib'), eigen, fmt, json, openmp]
fuzz_targets = static_library(
  'fuzz_targets',
  arrow_sources,
  embedded['tables'],
  input_sources,
  read_sources,
  sniff_sources,
  source_sources,
  files(
    '../../formats/model_file.cpp',
    '../../formats/sink/output_file.cpp',
    '../../jobs/option_table.cpp',
    '../../libgraphad/src/graph/payments_view.cpp',
    '../../libgraphad/src/host/clipping.cpp',
    '../../libgraphad/src/host/json.cpp',
    '../../libgraphad/src/host/monitor.cpp',
    '../../libgraphad/src/host/processors.cpp',
    '../../libgraphad/src/host/value.cpp',
    '../../libgraphad/src/support/column_test.cpp',
    '../../libgraphad/src/support/parallel.cpp',
    '../../libgraphad/src/support/platform.cpp',
    '../../libgraphad/src/support/statistics.cpp',
    '../../libgraphad/src/support/thread_pool.cpp',
    '../../libgraphad/src/support/time_bulk.cpp',
    'targets.cpp',
  ),
  include_directories: [root_include, private_include],
  dependencies: fuzz_needs,
  override_options: ['unity=on', 'unity_size=50'],
)
fuzzers = []
foreach name : ['edges', 'inputs', 'model', 'tables']
  fuzzers += executable(
    'fuzz_' + name,
    'main.cpp',
    cpp_args: '-DFUZZ_TARGET=' + name,
    link_args: '-fsanitize=fuzzer',
    link_with: fuzz_targets,
    include_directories: [root_include, private_include],
  )
endforeach
alias_target('fuzzers', fuzzers)
