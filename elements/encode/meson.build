element_sources += files(
  'av1_colour.c',
  'chain.c',
  'codecs.c',
  'encoders.c',
  'inputs.c',
  'jpeg.c',
  'matroska.c',
  'plan.c',
  'probe.c',
  'request.c',
  'settings.c',
  'wanted.c',
)
if have_cuda
  element_sources += files('../gstgeodesicnvjpegenc.c', 'nvjpeg.c')
endif
