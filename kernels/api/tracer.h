/* The ways of tracing rays. They are macros because the build names one for each unit that it compiles. */
#pragma once

#define GEO_TRACER_NONE 0        /* for kernels that only work on images */
#define GEO_TRACER_KERR 1        /* Kerr-Newman's separated equations */
#define GEO_TRACER_HAMILTONIAN 2 /* Hamilton's equations, for any metric */
#define GEO_TRACER_WORMHOLE 3    /* a spherical wormhole's table of deflections */
#define GEO_TRACER_RECORDED 4    /* replays what the Hamiltonian integrator found, for shading */
#define GEO_TRACER_FORMULAS 10   /* the dynamic tracer, which needs no symmetry, in a file's metric */
#define GEO_TRACER_BINARY 11     /* the same in the binary's */

#define GEO_TRACER_IS_DYNAMIC(tracer) ((tracer) == GEO_TRACER_FORMULAS || (tracer) == GEO_TRACER_BINARY)
/* Whether it takes a chunk of rays at a time, in the stage INTEGRATE, and leaves records for a picture. */
#define GEO_TRACER_INTEGRATES(tracer) ((tracer) == GEO_TRACER_HAMILTONIAN || GEO_TRACER_IS_DYNAMIC(tracer))

typedef int GeoTracer;
