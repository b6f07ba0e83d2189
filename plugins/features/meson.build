sources = files(
  'account_features.cpp',
  'activity.cpp',
  'catalogue.cpp',
  'log_scaling.cpp',
  'module.cpp',
  'rings.cpp',
  'ties.cpp',
)
manifests = files(
  'account_features.json',
)
