sources = files('accounts_test.cpp', 'tables_test.cpp')
