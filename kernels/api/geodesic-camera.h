/* The payload of an application/x-geodesic-camera buffer: one frame's observer. See doc/formats.md.
 * G = c = M = 1, angles are radians, and numbers are little-endian. */
#pragma once

#include <stdint.h>

#define GEO_CAMERA_MAGIC 0x434f4547u /* "GEOC" */
#define GEO_CAMERA_VERSION 1u

/* Instant i lies (i - 2)/4 of a frame period after the frame's own time. */
#define GEO_CAMERA_INSTANTS 5
#define GEO_CAMERA_MIDDLE 2
#define GEO_CAMERA_MAX_OVERRIDES 32
#define GEO_CAMERA_MAX_DISTANCE 1e13

/* All but Kerr-Newman take Boyer-Lindquist coordinates and the ZAMO as reference. In wormholes, lengths
 * are in throat radii, r is the signed l, forward is -e_l on both sides, and spin and charge are ignored. */
typedef enum {
  GEO_METRIC_KERR,
  GEO_METRIC_JOHANNSEN,
  GEO_METRIC_ELLIS,
  GEO_METRIC_WORMHOLE,
  /* These two take flat spherical coordinates, the normal observer as reference, and a GeodesicMetricMeta. */
  GEO_METRIC_FILE,
  GEO_METRIC_BINARY,
  GEO_METRICS
} GeoMetric;

/* Places in metric_parameters. A metric ignores those of the others. */
enum { GEO_ALPHA13, GEO_ALPHA22, GEO_ALPHA52, GEO_EPSILON3, GEO_THROAT_LENGTH, GEO_LENSING_WIDTH };
#define GEO_METRIC_PARAMETERS 8

/* Ingoing: the azimuth is phi + the integral of a/Delta from infinity, and the time is t + r* - r. */
typedef enum { GEO_COORDINATES_BOYER_LINDQUIST, GEO_COORDINATES_INGOING } GeoCoordinates;

/* The observer whose axes (forward -e_r, right +e_phi, up -e_theta) velocity and orientation refer to.
 * Only the free-faller, with ingoing coordinates, exists at and inside the outer horizon. */
typedef enum { GEO_REFERENCE_ZAMO, GEO_REFERENCE_FREEFALL } GeoReference;

typedef enum {
  GEO_PROJECTION_PERSPECTIVE,
  GEO_PROJECTION_EQUIRECTANGULAR,
  GEO_PROJECTION_FISHEYE,
  GEO_PROJECTION_PLANE,
  GEO_PROJECTION_POLAR,
  GEO_PROJECTIONS
} GeoProjection;

/* Whether it is Bardeen's screen at infinity. */
static inline int geo_projection_is_screen(uint32_t projection) {
  return projection == GEO_PROJECTION_PLANE || projection == GEO_PROJECTION_POLAR;
}

/* The left eye comes first: on the left, or on top. */
typedef enum { GEO_STEREO_NONE, GEO_STEREO_SIDE_BY_SIDE, GEO_STEREO_TOP_BOTTOM } GeoStereo;

typedef struct {
  double time;        /* scene time, M */
  double position[3]; /* r, theta in [0, pi], phi */
  /* Four-velocity on the reference observer's axes: gamma, then gamma v along forward, right and up. */
  double velocity[4];
  /* Unit quaternion (w, x, y, z) with x forward, y right, z up. v -> q v q* takes a direction in the camera
   * to the reference axes as boosted, without rotation, to the camera's velocity. A positive angle about z
   * takes x to y (yaw), and about y takes z to x (pitch down). */
  double orientation[4];
  double field; /* horizontal field of view; for Bardeen's screen its width in M */
} GeoCameraInstant;

/* A value for one of geodesictrace's numeric properties, for this frame alone. */
typedef struct {
  char name[24]; /* NUL-terminated */
  double value;
} GeoCameraOverride;

typedef struct {
  uint32_t magic, version;
  uint32_t metric;      /* GeoMetric */
  uint32_t coordinates; /* GeoCoordinates */
  uint32_t reference;   /* GeoReference */
  uint32_t projection;  /* GeoProjection */
  uint32_t stereo;      /* GeoStereo */
  uint32_t override_count;
  double spin, charge;
  double metric_parameters[GEO_METRIC_PARAMETERS];
  double eye_separation; /* M */
  GeoCameraInstant instants[GEO_CAMERA_INSTANTS];
  GeoCameraOverride overrides[GEO_CAMERA_MAX_OVERRIDES];
} GeoCamera;
