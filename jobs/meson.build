jobs_sources = []
subdir('generate')
subdir('input')
subdir('presets')
