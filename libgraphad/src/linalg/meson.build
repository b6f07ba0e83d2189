numerics_sources += files(
)
