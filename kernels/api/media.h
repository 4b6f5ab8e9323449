/* What the `disk` property can put round the hole: the thin disk, nothing, or a medium that fills a volume.
 * doc/extending.md says how to add a medium. */
#pragma once

#include "kernels/api/host_device.h"

#include <stdbool.h>

/* What callers may ask of them, in place of a name. */
enum {
  GEO_MATTER_SURFACE = 1 << 0, /* a sheet in the equatorial plane */
  GEO_MATTER_VOLUME = 1 << 1,  /* a medium, through which light is transferred. It needs a black hole. */
  GEO_MATTER_ORBITS = 1 << 2,  /* has the thin disk's edges, temperatures and orbits */
  GEO_MATTER_PATTERN = 1 << 3, /* varies finely with azimuth and time */
  GEO_MATTER_FLUX = 1 << 4,    /* its light has physical units, and so an INTENSITY */
  GEO_MATTER_RADIO = 1 << 5,   /* is seen at one frequency: in false colour, through a beam, on a dark sky */
  GEO_MATTER_DOUBLE = 1 << 6,  /* can be traced in double precision */
  GEO_MATTER_PLASMA =
      1 << 7, /* gives polarised synchrotron light, by stages of its own. It needs Kerr's metric. */
  GEO_MATTER_SIMULATED = 1 << 8, /* comes from the scene's snapshots */
  GEO_MATTER_FLARE = 1 << 9,     /* has the hot spot as a ball of electrons */
};

/* The other values of `disk` are the media's. A value never changes, since pipelines may give it as a number.
 */
enum { GEO_DISK_THIN, GEO_DISK_NONE, GEO_DISK_THICK = 3 };

// clang-format off
/* X(name, value of `disk`, its nick, traits, blurb). The medium's functions are in matter/media/<name>.h. */
#define GEO_MEDIA(X) \
  X(eht_flow, 2, "flow", GEO_MATTER_FLUX | GEO_MATTER_RADIO | GEO_MATTER_DOUBLE, \
    "The Event Horizon Telescope's test flow at one frequency, in false colour")

/* The same for plasmas, which matter/plasma.h samples. */
#define GEO_PLASMAS(X) \
  X(riaf, 4, "riaf", GEO_MATTER_FLUX | GEO_MATTER_RADIO | GEO_MATTER_PLASMA | GEO_MATTER_FLARE, \
    "An analytic hot flow in polarised synchrotron light, in false colour") \
  X(grmhd, 5, "grmhd", GEO_MATTER_FLUX | GEO_MATTER_RADIO | GEO_MATTER_PLASMA | GEO_MATTER_SIMULATED, \
    "The simulation at simulation-location in polarised synchrotron light, in false colour")

/* And the thick disk, which transfer/gas.h integrates. */
#define GEO_VOLUMES(X) \
  X(clouds, GEO_DISK_THICK, "thick", GEO_MATTER_ORBITS | GEO_MATTER_PATTERN, \
    "A thick disk of flame and smoke, in visible light") \
  GEO_MEDIA(X) GEO_PLASMAS(X)

#define GEO_MEDIUM_TRAITS_IF(name, value, nick, traits, blurb) disk == (value) ? GEO_MATTER_VOLUME | (traits) :
#define GEO_MEDIUM_NICK_IF(name, value, nick, traits, blurb) disk == (value) ? (nick) :
// clang-format on

/* Whether it has all of these traits. */
GEO_HOST_DEVICE bool geo_disk_has(int disk, int traits) {
  const int thin = GEO_MATTER_SURFACE | GEO_MATTER_ORBITS | GEO_MATTER_PATTERN,
            any = GEO_MATTER_FLUX | GEO_MATTER_DOUBLE;
  return ((GEO_VOLUMES(GEO_MEDIUM_TRAITS_IF) disk == GEO_DISK_THIN ? thin | any : any) & traits) == traits;
}

static inline const char *geo_disk_nick(int disk) {
  return GEO_VOLUMES(GEO_MEDIUM_NICK_IF) disk == GEO_DISK_THIN ? "thin" : "none";
}
