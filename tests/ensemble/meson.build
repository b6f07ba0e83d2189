sources = files('outliers_test.cpp', 'stack_test.cpp')
