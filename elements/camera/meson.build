element_sources += files(
  'describe.c',
  'lorentz.c',
  'observers.c',
  'pose.c',
  'programme_settings.c',
  'settings.c',
  'timing.c',
)
