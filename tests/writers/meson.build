sources = files(
  'model_file_test.cpp',
  'records_test.cpp',
)
needs = formats
