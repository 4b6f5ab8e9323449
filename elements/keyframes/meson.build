element_sources += files(
  'chan.c',
  'curve.c',
  'feed.c',
  'inbox.c',
  'intake.c',
  'json.c',
  'json_scanner.c',
  'key.c',
  'moment.c',
  'orientation.c',
  'player.c',
  'reader.c',
  'settings.c',
  'timeline.c',
)
element_deps += dependency('json-glib-1.0', version: '>= 1.6')
