element_sources += files(
  'flight.c',
  'flight_pose.c',
  'general_body.c',
  'general_flight.c',
  'geodesic.c',
  'ode.c',
  'polynomial.c',
  'wormhole_flight.c',
)
