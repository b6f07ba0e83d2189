presets = files(
)
