#pragma once

/* A cell's numbers, in iharm's order: rest-mass density, internal energy density, the velocity past the
 * normal observer of ingoing Kerr-Schild coordinates (u-tilde), and the field B = *F^{it}. */
enum { GEO_RHO, GEO_UU, GEO_U1, GEO_U2, GEO_U3, GEO_B1, GEO_B2, GEO_B3, GEO_PRIMITIVES };
