sources = files('figures_test.cpp', 'scores_test.cpp')
