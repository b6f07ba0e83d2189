sources = files(
  'classifier_test.cpp',
  'cutting_test.cpp',
  'kernel_test.cpp',
  'shape_test.cpp',
)
