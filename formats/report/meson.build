formats_sources += files(
  'connections.cpp',
  'curves.cpp',
  'dealings.cpp',
  'dossier.cpp',
  'inquiry.cpp',
  'page_data.cpp',
  'page_spelling.cpp',
  'payment_index.cpp',
  'report.cpp',
  'sketch.cpp',
  'standing.cpp',
)

page_parts = {
  'skeleton': files('page/report.html'),
  'styles': files('page/frame.css', 'page/lists.css', 'page/plots.css', 'page/casework.css'),
  # The page joins them in this order into one script.
  'scripts': files(
    'page/basics.js',
    'page/model.js',
    'page/server.js',
    'page/verdicts.js',
    'page/table.js',
    'page/browser.js',
    'page/layout.js',
    'page/links.js',
    'page/drawing.js',
    'page/evidence.js',
    'page/subject.js',
    'page/details.js',
    'page/trace.js',
    'page/charts.js',
    'page/views.js',
    'page/app.js',
  ),
}
foreach name, input : page_parts
  formats_sources += custom_target(
    input: input,
    output: name + '_embedded.hpp',
    command: [embed, 'graphad::report::' + name, '@OUTPUT@', '@INPUT@'],
  )
endforeach
