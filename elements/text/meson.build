element_sources += files('cells.c', 'columns.c', 'header.c', 'marks.c', 'number.c', 'room.c', 'star_catalog.c',
  'stream.c', 'table.c')
