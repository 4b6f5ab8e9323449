"""An analytic magnetised flow round a retrograde hole, with two spiral arms and an orbiting hot spot, and snapshots of
it. It is smooth, has no symmetry and solves no equation."""

import numpy as np
import polarised
import snapshot_files

SPIN, GAMMA, R_IN = -0.5, 13 / 9, 1.5
FUNKY = {"hslope": 0.3, "mks_smooth": 0.5, "poly_xt": 0.82, "poly_alpha": 14}


def primitives(time, r, theta, phi):
    """Density, internal energy, velocity and field along r, theta and phi: [..., 8]."""
    s, c, fade = np.sin(theta), np.cos(theta), np.exp(-((r / 18) ** 2))
    g = polarised.metric(SPIN, r, theta)
    sigma, potential, arms = g[..., 2, 2], g[..., 0, 1], 2 * (phi - 0.04 * time) + 3 * np.log(r)
    velocity = 0.6 * potential / (1 + potential), 0.05 * s * np.sin(arms) / r**1.5, 0.8 / (r**1.5 + 2)
    field = (
        0.2 * r**0.8 * c / sigma,
        -0.08 * r**-0.2 * s / sigma * (1 + 0.5 * s * np.cos(phi + 0.03 * time)),
        -0.4 * np.tanh(3 * c + 0.6) / r**2 * (1 + 0.3 * s * np.cos(arms)),
    )
    cells = np.stack(np.broadcast_arrays(0, 0, *velocity, *(each * fade for each in field)), axis=-1)
    _, b = polarised.four_vectors(g, cells)
    towards_spot = np.sqrt(0.96) * s * np.cos(phi - 1 - time / (7**1.5 + SPIN)) + 0.2 * c
    spot = np.exp(-(r * r + 49 - 14 * r * towards_spot) / 8)
    body = 2 / r * fade * np.exp(-0.5 * ((c - 0.05) / 0.35) ** 2) * (1 + 0.6 * s * np.cos(arms) + 2 * spot)
    cells[..., 0] = body + 2 * polarised.inner(b, polarised.lowered(g, b)) + 1e-8
    cells[..., 1] = 0.25 / r * (1 + spot) * cells[..., 0]
    return cells


def _theta(x1, x2, is_funky):
    hslope, smooth, xt, power = FUNKY.values()
    modified, y = np.pi * x2 + (1 - hslope) / 2 * np.sin(2 * np.pi * x2), 2 * x2 - 1
    jet = np.pi / 2 * (1 + y * (power + 1 + (y / xt) ** power) / (power + 1 + xt**-power))
    return modified + is_funky * (R_IN / np.exp(x1)) ** smooth * (jet - modified)


def write(path, time=0.0, cells=(48, 32, 32), metric="MMKS", outer=50.0, gas=primitives, turns=1.0):
    """In iharm's layout. The grid spans this share of a turn in phi."""
    start, step = [np.log(R_IN), 0, 0], np.array([np.log(outer / R_IN), 1, 2 * np.pi * turns]) / cells
    x1, x2, phi = np.ix_(*(at + (np.arange(n) + 0.5) * each for at, n, each in zip(start, cells, step, strict=True)))
    r, is_funky = np.exp(x1), metric != "MKS"
    by_x1, by_x2 = (_theta(x1 + 1e-30j * i, x2 + 1e-30j * (1 - i), is_funky).imag * 1e30 for i in (1, 0))
    values = gas(time, r, _theta(x1, x2, is_funky), phi)
    for first in 2, 5:
        values[..., first] /= r
        values[..., first + 1] = (values[..., first + 1] - by_x1 * values[..., first]) / by_x2
    fields = {"t": time, "prims": values.astype("f4"), "header/gam": GAMMA, "header/metric": np.array(metric, "S20")}
    fields |= {f"header/geom/{metric.lower()}/{name}": value for name, value in (FUNKY | {"a": SPIN}).items()}
    for axis in range(3):
        fields[f"header/n{axis + 1}"] = cells[axis]
        fields[f"header/geom/startx{axis + 1}"], fields[f"header/geom/dx{axis + 1}"] = start[axis], step[axis]
    return snapshot_files.write(path, fields)
