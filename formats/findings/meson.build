formats_sources += files('ranking.cpp', 'reasons.cpp', 'tables.cpp')
