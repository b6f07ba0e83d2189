sources = files(
  'account_features.cpp',
  'activity.cpp',
  'catalogue.cpp',
  'egonet_excess.cpp',
  'groups.cpp',
  'log_scaling.cpp',
  'module.cpp',
  'neighbour_contrast.cpp',
  'neighbour_means.cpp',
  'rings.cpp',
  'scheme_surprise.cpp',
  'table_features.cpp',
  'ties.cpp',
  'triangles.cpp',
)
manifests = files(
  'account_features.json',
  'egonet_excess.json',
  'neighbour_contrast.json',
  'neighbour_means.json',
  'scheme_surprise.json',
  'table_features.json',
)
