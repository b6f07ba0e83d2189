describe = executable(
  'describe',
  'describe.cpp',
  dependencies: command,
  override_options: ['optimization=0'],
)

foreach kind, place : {
  'man': [get_option('mandir') / 'man1', 'graphad.1'],
  'bash': [get_option('datadir') / 'bash-completion/completions', 'graphad.bash'],
  'zsh': [get_option('datadir') / 'zsh/site-functions', '_graphad'],
}
  custom_target(
    output: place[1],
    command: [python, files('manual.py'), describe, kind],
    capture: true,
    install: true,
    install_dir: place[0],
  )
endforeach

reference = [files('reference.py'), describe, meson.project_source_root() / 'docs']
run_target('reference', command: [python, reference], depends: modules)
if not meson.is_subproject()
  test('reference', python, args: [reference, '--check'], depends: modules, suite: 'docs')
endif
