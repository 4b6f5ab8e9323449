/* What is needed to trace a view's rays, in each precision. The host fills the doubles and narrows them. */
#pragma once

/* Mino-time constants of a photon, in the order of a viewpoint's rows. */
enum { GEO_ENERGY, GEO_L_OVER_SIN_THETA, GEO_P_THETA, GEO_DU_DTAU, GEO_PHOTON_CONSTANTS };

/* Stereo panoramas blend between this many viewpoints around the circle of the eye. Each one's sin_theta,
 * azimuth and cos_theta hold x, y and z of its direction, with the centre at azimuth 0, and its L /
 * sin(theta) and p_theta are on the centre's axes. */
#define GEO_EYE_POSITIONS 64

/* Each of these is nothing but numbers of one type, so that it can be narrowed or blended as an array. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GEO_DEFINE_OPTICS(Viewpoint, KerrConstants, Optics, Number)                                          \
  /* The observer at one instant. */                                                                         \
  typedef struct {                                                                                           \
    Number constants[GEO_PHOTON_CONSTANTS][4]; /* linear in (1, forward, right, up) of the look */           \
    Number inverse_radius;                     /* in a wormhole, l or its geo_deflection_position() */       \
    Number sin_theta, cos_theta;                                                                             \
    Number azimuth;    /* in the frame's chart */                                                            \
    Number half_field; /* half the frame's width: a tangent, an angle or a length, by projection */          \
    Number time;       /* when the camera's own share of the delay began, after the disk's epoch */          \
  } Viewpoint;                                                                                               \
                                                                                                             \
  typedef struct {                                                                                           \
    Number spin, charge_squared;                                                                             \
    Number extremality;  /* spin^2 + charge^2 */                                                             \
    Number outer, inner; /* radii of the horizons */                                                         \
    Number horizon_u;    /* 1 / outer */                                                                     \
    Number half_gap;     /* (outer - inner) / 2 */                                                           \
  } KerrConstants;                                                                                           \
                                                                                                             \
  typedef struct {                                                                                           \
    Viewpoint viewpoint;                                                                                     \
    KerrConstants kerr;                                                                                      \
    Number pixel_scale;      /* 2 / width */                                                                 \
    Number row_scale;        /* the height of a pixel, in the same unit */                                   \
    Number inner_u, outer_u; /* of the disk's edges; 0 and 1 for no disk */                                  \
    Number log2_tolerance;   /* of a step's last term, against the size of the motion */                     \
    Number camera_delay;     /* the share of the delay that rays leave out; NaN where it has no meaning */   \
    Number camera_lag;       /* the same of the lag */                                                       \
  } Optics;
// NOLINTEND(bugprone-macro-parentheses)

GEO_DEFINE_OPTICS(GeoViewpoint, GeoKerrConstants, GeoOptics, float)
GEO_DEFINE_OPTICS(GeoViewpointF64, GeoKerrConstantsF64, GeoOpticsF64, double)
