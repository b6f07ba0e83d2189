jobs_sources += files(
)
