formats_sources += files('database.cpp', 'record_run.cpp', 'store.cpp')
formats_needs += dependency('sqlite3')
