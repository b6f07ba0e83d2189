sources = files('blend_test.cpp', 'connectivity_test.cpp', 'label_doubt_test.cpp', 'metric_test.cpp')
