sources = files(
  'boosting.cpp',
  'classifier.cpp',
  'clues.cpp',
  'combine_scores.cpp',
  'diagnostics.cpp',
  'lessons.cpp',
  'logistic.cpp',
  'module.cpp',
  'panel.cpp',
  'reasons.cpp',
  'stack.cpp',
  'surprisal.cpp',
  'suspicion.cpp',
  'trees.cpp',
)
manifests = files(
  'combine_scores.json',
  'stack.json',
  'suspicion.json',
)
needs = [dependency('xgboost', include_type: 'system'), json]
