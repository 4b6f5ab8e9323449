element_sources += files('chain.c', 'codecs.c', 'encoders.c', 'jpeg_rate.c', 'plan.c', 'settings.c')
if have_cuda
  element_sources += files('../gstgeodesicnvjpegenc.c', 'nvjpeg.c')
endif
