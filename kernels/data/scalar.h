#pragma once

/* Numbers are given in both precisions, since converting is slow on most GPUs. */
typedef struct {
  float as_float;
  double as_double;
} GeoScalar;

/* In the precision that is being compiled. */
#define NUMBER(number) BY_PRECISION((number).as_float, (number).as_double)

static inline GeoScalar geo_scalar(double value) {
  const GeoScalar number = {(float)value, value};
  return number;
}
