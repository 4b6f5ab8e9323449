/* What the kernels know of the thick disk and the jets, worked out on the host by plan/gas.c. */
#pragma once

/* The kind of a medium that is jets alone. */
#define GEO_MEDIUM_JETS (-1)
/* Within this radius, in M, a jet has no pattern. */
#define GEO_JET_CALM_RADIUS 5.0
/* The most rays that one launch traces for a pixel. */
#define GEO_GAS_RAYS_A_LAUNCH 4

/* The frame's GeoMedium has their bounds, and its GeoDisk their edges and temperatures. */
typedef struct {
  float absorption;                       /* at unit density, for each radius of path */
  float inner_sharpness, outer_sharpness; /* as the disk's, but never finer than the steps */
  float inverse_top;                      /* 1 / the medium's max_cos_theta */
  float stretch;                          /* from cos theta to the waves' height */
  float calm_heights,
      stirred_heights; /* scale heights for each unit of those two, as turbulence mixes them */
  float revolutions;   /* of an orbit at r = 1 in a period. It has 8 significant bits. */
  float veiled;        /* 0 for smooth gas, and 1 if it all lies in veils and haze */
  float contrast;      /* of its temperatures */
  float cooling;       /* as the disk's */
  float step;          /* between samples, in ln r */
} GeoClouds;

typedef struct {
  float spine[3], veils[3]; /* the light of a unit of their emission */
  float slope, base;        /* a jet's edge is base + slope r from the axis */
  float inner_u, outer_u;
  float speed, gamma; /* past the ZAMO */
  float exponent;     /* of the shift, in their light */
  float turbulence;
  float step; /* between samples, in radii of the jet */
} GeoJets;

typedef struct {
  int has_clouds, has_jets;
  GeoClouds clouds;
  GeoJets jets;

  /* Both patterns repeat after `period`, in M. Their clock counts such periods. */
  float period, inverse_period, clock;
  float seed[2];

  float footprint, footprint_growth; /* a ray's width at the camera in M, and what each M adds to it */

  float instant_time, instant_orbit; /* between the shutter's instants: M, and the camera's azimuth */

  /* For the gas's own stage. A pixel has 4^level rays, or 4^ring_level near the photon ring. */
  int level, ring_level;
  int first_ray; /* of this launch */
  float *sums;   /* four planes like those of the light, if there are several launches */
} GeoGas;
