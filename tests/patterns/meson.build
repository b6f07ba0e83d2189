sources = files('brute_force.cpp', 'cases_step.cpp', 'patterns_step.cpp')
