sources = files('forest_test.cpp', 'neighbours_test.cpp', 'steps_test.cpp', 'svm_test.cpp')
