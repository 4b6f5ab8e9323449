element_sources += files('settings.c')
