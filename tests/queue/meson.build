sources = files('figures_test.cpp', 'regression_test.cpp')
