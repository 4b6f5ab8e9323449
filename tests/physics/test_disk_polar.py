"""projection=polar, and the results of other codes that one such frame gives."""

import csv
import io

import launch
import numpy as np
import pytest
from named_planes import one_map
from reference import TABLE_FOLDER
from scipy import constants, interpolate

KEV = 1e3 * constants.e / constants.h
BINARY = {"mass": 10, "accretion-rate": 1e18, "source-distance": 1e4, "colour-correction": 1.7, "disk-outer": 5000}


def table(name):
    return np.loadtxt(TABLE_FOLDER / f"{name}.csv", delimiter=",", skiprows=1).tolist()


def polar(spin, inclination, width):
    return {"spin": spin, "inclination": inclination, "projection": "polar", "plane-width": width}


def radii(width, rows, offset=0.5):
    return np.sinh((1 - (np.arange(rows) + offset) / rows) * np.arcsinh(width / 2))


def areas(width, columns, rows):
    return (np.pi * (radii(width, rows, 0) ** 2 - radii(width, rows, 1) ** 2) / columns)[:, None]


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("integrator", ["auto", "hamiltonian"])
def test_a_pixel_is_the_ray_and_the_area_of_its_place_on_the_screen(integrator, precision, backend):
    """Its middle row of four has the corners of a square, which are the pixels of a plane frame of 2x2."""
    tracer = {"backend": backend, "integrator": integrator, "precision": precision}
    planes, radius = "disk-r+disk-phi+redshift+intensity", radii(400, 3)[1]
    rings = one_map(planes, polar(0.9, 50, 400), tracer, 4, 3)
    square = one_map(planes, polar(0.9, 50, np.sqrt(8) * radius) | {"projection": "plane"}, tracer, 2, 2)
    square["intensity"] *= areas(400, 4, 3)[1] / (2 * radius**2)
    for name, plane in square.items():
        assert rings[name][1] == pytest.approx(plane[[0, 0, 1, 1], [1, 0, 0, 1]], rel=2e-5, abs=0), name


@pytest.mark.parametrize(("spin", "inclination", "energy", "janskys"), table("continuum"))
def test_one_frame_has_kgeos_continuum(spin, inclination, energy, janskys, backend, record_property):
    tracer = BINARY | {"backend": backend, "frequency": energy * KEV}
    flux = one_map("intensity", polar(spin, inclination, 10100), tracer, 96, 384)["intensity"].sum()
    record_property("error", flux / janskys - 1)
    assert flux == pytest.approx(janskys, rel=0.005)


@pytest.mark.parametrize("line", table("lines"))
def test_one_frame_has_rellines_line(line, backend, record_property):
    spin, inclination, mean, *quantiles = line
    tracer = {"backend": backend, "disk-outer": 400}
    rays = one_map("hit+disk-r+redshift+order", polar(spin, inclination, 820), tracer, 192, 384)
    direct = (rays["hit"] == launch.DISK) & (rays["order"] == 0)
    g, photons = rays["redshift"][direct], (areas(820, 192, 384) * (rays["redshift"] / rays["disk-r"]) ** 3)[direct]
    order = np.argsort(g)
    found = np.interp([0.05, 0.25, 0.5, 0.75, 0.95], np.cumsum(photons[order]) / photons.sum(), g[order])
    record_property("errors", [np.average(g, weights=photons) - mean, np.abs(found - quantiles).max()])
    assert np.average(g, weights=photons) == pytest.approx(mean, abs=0.002)
    assert found == pytest.approx(quantiles, abs=0.005)


@pytest.mark.parametrize("row", np.loadtxt(TABLE_FOLDER / "cunningham.csv", delimiter=",").tolist())
def test_transfer_function_is_kgeos(row, backend, record_property):
    """Along the ring's image rho(psi), d(alpha, beta)/d(g*, r) is rho drho/dr over dg*/dpsi."""
    (inclination, least, most), columns, rho = row[:3], 256, radii(16, 128)
    rays = one_map("disk-r+redshift", polar(0.998, inclination, 16), {"backend": backend, "crossing": 0}, columns, 128)
    ring = []
    for r, g in zip(rays["disk-r"].T, rays["redshift"].T, strict=True):
        near = np.argsort(np.abs(np.nan_to_num(r) - 4))[:6]
        near = near[np.argsort(r[near])]
        spline = interpolate.CubicSpline(r[near], np.c_[rho[near] ** 2 / 2, g[near]])
        ring.append([spline(4, 1)[0], spline(4)[1]])
    psi = 2 * np.pi * (np.arange(columns + 1) + 0.5) / columns
    area, g = (interpolate.CubicSpline(psi, [*each, each[0]], bc_type="periodic") for each in np.transpose(ring))
    ends = np.sort(g(g.derivative().roots(extrapolate=False)))[[0, -1]]
    assert ends == pytest.approx([least, most], abs=1e-4)
    found = []
    for share in 0.1, 0.3, 0.5, 0.7, 0.9:
        places = g.solve(least + share * (most - least), extrapolate=False)
        places = places[np.argsort(-np.sin(places))]
        found.append(g(places) * np.sqrt(share * (1 - share)) * area(places) * (most - least) / abs(g(places, 1)))
    found = np.transpose(found).ravel() / (4 * np.pi)
    record_property("error", np.abs(found / row[3:] - 1).max())
    assert found == pytest.approx(row[3:], rel=0.005)


def test_a_row_has_the_flux_and_centroid_of_the_plane_projection(backend):
    def row(projection, width):
        camera, tracer = polar(0.9, 60, width) | {"projection": projection}, {"backend": backend, "disk": "flow"}
        stages = *launch.traced(camera, tracer | {"flow-size": 4}), "application/x-geodesic-map,width=64,height=96"
        (cells,) = csv.DictReader(io.StringIO(launch.output_of(*stages, "geodesiccsvenc").decode()))
        return {name: float(cells[name]) for name in ("flux", "centroid-alpha", "centroid-beta", "edge")}

    rings, square = row("polar", 40), row("plane", 32)
    assert rings.pop("flux") == pytest.approx(square.pop("flux"), rel=0.005)
    assert rings == pytest.approx(square, abs=0.02)
    assert row("polar", 12)["edge"] > 0.5


def test_a_picture_shows_schwarzschilds_shadow_as_a_band(backend):
    tracer = {"backend": backend, "disk": "none", "sky": "grid"}
    shadow = launch.light_map(polar(0, 60, 40), tracer, 16, 64)["shadow"]
    assert shadow.sum(axis=0) == pytest.approx(64 * np.arcsinh(np.sqrt(27)) / np.arcsinh(20), abs=0.15)
