element_sources += files()
