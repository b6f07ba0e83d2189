sources = files(
  'catalogue.cpp',
  'clock.cpp',
  'columns.cpp',
  'figures.cpp',
  'history.cpp',
  'judge.cpp',
  'label_history.cpp',
  'labels.cpp',
  'layout.cpp',
  'learner.cpp',
  'module.cpp',
  'payment_features.cpp',
  'payment_scores.cpp',
  'reasons.cpp',
  'shared_keys.cpp',
  'surprise.cpp',
  'worst_payment.cpp',
)
manifests = files(
  'payment_features.json',
  'payment_risk.json',
  'payment_surprise.json',
  'worst_payment.json',
)
needs = [family_libraries['ensemble']]
