/* From terms of a graph to a program that computes them. */
#pragma once

#include "kernels/spacetime/expression/graph.h"

typedef struct {
  GArray *instructions; /* GeoInstruction */
  GArray *constants;    /* double; NaN for one that depends on the parameters */
} GeoTape;

/* Output i is terms[i]. With `uniform`, all that depends on the parameters alone becomes a constant too, and
 * `uniform` gets each constant's term. FALSE if it is past a limit. Clear it either way. */
gboolean geo_tape_compile(GeoTape *tape, GeoGraph *graph, const GeoTerm *terms, int count, GArray *uniform);
void geo_tape_clear(GeoTape *tape);

/* On the host, for a tape that was compiled without `uniform`. */
void geo_tape_run(const GeoTape *tape, const double *inputs, double *outputs);

/* New statements of C that do the same, given `constants`, `inputs` and `outputs`. They are made from
 * numbers alone, so no text of the user's gets into them. */
char *geo_tape_source(const GeoTape *tape);
