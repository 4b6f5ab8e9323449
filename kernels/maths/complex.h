/* Complex numbers in lanes. */
#pragma once

#include "kernels/lanes/lanes.h"

typedef struct {
  real re, im;
} Complex;

GEO_FN Complex complex_of(real re, real im) {
  const Complex z = {re, im};
  return z;
}

GEO_FN Complex complex_conjugate(Complex z) {
  return complex_of(z.re, -z.im);
}

GEO_FN Complex complex_add(Complex a, Complex b) {
  return complex_of(a.re + b.re, a.im + b.im);
}

GEO_FN Complex complex_sub(Complex a, Complex b) {
  return complex_of(a.re - b.re, a.im - b.im);
}

GEO_FN Complex complex_scale(Complex z, real factor) {
  return complex_of(z.re * factor, z.im * factor);
}

GEO_FN Complex complex_mul(Complex a, Complex b) {
  return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* a b + c d */
GEO_FN Complex complex_dot(Complex a, Complex b, Complex c, Complex d) {
  return complex_of(a.re * b.re - a.im * b.im + c.re * d.re - c.im * d.im,
                    a.re * b.im + a.im * b.re + c.re * d.im + c.im * d.re);
}

/* The square of its size. */
GEO_FN real complex_norm(Complex z) {
  return z.re * z.re + z.im * z.im;
}

GEO_FN Complex complex_select(mask active, Complex yes, Complex no) {
  return complex_of(vselect(active, yes.re, no.re), vselect(active, yes.im, no.im));
}
