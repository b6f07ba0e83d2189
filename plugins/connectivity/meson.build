sources = files(
  'blend.cpp',
  'calibration.cpp',
  'connectivity.cpp',
  'label_doubt.cpp',
  'metric.cpp',
  'metric_view.cpp',
  'module.cpp',
  'dissent.cpp',
)
manifests = files('blend.json', 'connectivity.json', 'label_doubt.json', 'metric_view.json')
