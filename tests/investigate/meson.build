sources = files('trace_test.cpp')
needs = jobs
