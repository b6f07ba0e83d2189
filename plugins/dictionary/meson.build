sources = files(
  'dictionary_error.cpp',
  'error_scores.cpp',
  'ksvd.cpp',
  'module.cpp',
  'signals.cpp',
)
manifests = files(
  'dictionary_error.json',
)
