sources = files(
  'bucket.cpp',
  'collection.cpp',
  'cutting.cpp',
  'graph_kernel.cpp',
  'groups.cpp',
  'member_scores.cpp',
  'module.cpp',
  'ordering.cpp',
  'separable_laplacian.cpp',
  'shape.cpp',
  'shape_features.cpp',
  'subgraphs.cpp',
  'subtrees.cpp',
  'training.cpp',
)
manifests = files(
  'graph_kernel.json',
  'member_scores.json',
  'separable_laplacian.json',
  'shape_features.json',
  'subgraphs.json',
)
