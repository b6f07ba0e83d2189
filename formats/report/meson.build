formats_sources += files('curves.cpp', 'excerpt.cpp', 'page_data.cpp', 'report.cpp')

page_parts = {
  'skeleton': files('page/report.html'),
  'styles': files('page/frame.css', 'page/lists.css', 'page/plots.css'),
  # The page joins them in this order into one script.
  'scripts': files(
    'page/basics.js',
    'page/model.js',
    'page/verdicts.js',
    'page/table.js',
    'page/layout.js',
    'page/links.js',
    'page/drawing.js',
    'page/details.js',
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
