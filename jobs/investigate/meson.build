jobs_sources += files(
  'casework.cpp',
  'desk.cpp',
  'explain.cpp',
  'follow_money.cpp',
  'later_activity.cpp',
  'nearby_patterns.cpp',
  'review.cpp',
  'reviewed_scores.cpp',
  'search.cpp',
  'trace.cpp',
)

# Apart, so that httplib.h and its macros reach no other source.
httplib = dependency('cpp-httplib', method: 'pkg-config', include_type: 'system', required: false)
if not httplib.found()
  # Debian compiles it; elsewhere it is a header alone.
  cpp.has_header('httplib.h', required: true)
endif
jobs_needs += declare_dependency(
  link_with: static_library(
    'loopback',
    'loopback.cpp',
    dependencies: [formats, httplib, dependency('threads')],
    gnu_symbol_visibility: 'inlineshidden',
  ),
)
