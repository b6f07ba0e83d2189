sources = files(
  'account.cpp',
  'bookkeeper.cpp',
  'case_notes.cpp',
  'feedback.cpp',
  'key_graph.cpp',
  'keys.cpp',
  'module.cpp',
  'money_features.cpp',
  'narrator.cpp',
  'narrator_words.cpp',
  'peers.cpp',
  'profile.cpp',
  'ranker.cpp',
  'regression.cpp',
  'relays.cpp',
  'review_queue.cpp',
  'statement.cpp',
  'traffic.cpp',
)
manifests = files(
  'case_notes.json',
  'feedback.json',
  'key_graph.json',
  'money_features.json',
  'review_queue.json',
)
needs = [family_libraries['ensemble']]
