/* Taylor series of the equations of motion, whose right-hand sides are polynomials. */
#pragma once

#include "kernels/lanes/lanes.h"

#define SERIES_ORDER 10
/* The size of a step's last term, against the size of the motion. The first term left out is several times
 * smaller, which puts it at float32's rounding. */
#define SERIES_LOG2_TOLERANCE (-22.5f)
#define LONGEST_STEP 3.0f

typedef struct {
  real c[SERIES_ORDER + 1];
} Series;

/* Coefficient k of the product of two series. */
GEO_FN real product_term(const real *a, const real *b, int k) {
  real sum = a[0] * b[k];
  UNROLLED
  for (int i = 1; i <= k; i++)
    sum += a[i] * b[k - i];
  return sum;
}

/* Half of coefficient k of a series' square, which takes half the work of a product. */
GEO_FN real half_square_term(const real *a, int k) {
  real sum = k % 2 ? a[k / 2] * a[k / 2 + 1] : 0.5f * a[k / 2] * a[k / 2];
  UNROLLED
  for (int i = 0; i < k / 2; i++)
    sum += a[i] * a[k - i];
  return sum;
}

GEO_FN real series_value(const Series *series, real step) {
  real value = series->c[SERIES_ORDER];
  UNROLLED
  for (int k = SERIES_ORDER - 1; k >= 0; k--)
    value = value * step + series->c[k];
  return value;
}

GEO_FN real series_value_and_rate(const Series *series, real step, real *rate) {
  real slope = series->c[SERIES_ORDER], value = slope * step + series->c[SERIES_ORDER - 1];
  UNROLLED
  for (int k = SERIES_ORDER - 2; k >= 0; k--) {
    slope = slope * step + value;
    value = value * step + series->c[k];
  }
  *rate = slope;
  return value;
}

/* From the last two coefficients, since either may pass through zero. Both are against the motion's size. */
GEO_FN real series_step(real last, real second_last) {
  const real by_last = (SERIES_LOG2_TOLERANCE - log2_of(last)) * (1.0f / SERIES_ORDER);
  const real by_second_last =
      (SERIES_LOG2_TOLERANCE + 2.5f - log2_of(second_last)) * (1.0f / (SERIES_ORDER - 1));
  return lesser(exp2_of(lesser(by_last, by_second_last)), LONGEST_STEP);
}

/* Five-point Lobatto quadrature on [0, 1], exact to degree 7. Steps share their end points. */
#define LOBATTO_END_WEIGHT (1.0f / 20)
#define LOBATTO_INNER_NODES 3

GEO_FN float lobatto_node(int i) {
  return 0.5f + 0.327326835f * (float)(i - 1);
}

GEO_FN float lobatto_weight(int i) {
  return i == 1 ? 16.0f / 45 : 49.0f / 180;
}
