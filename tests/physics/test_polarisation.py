"""Polarised images against ipole's, and against an integrator of another kind."""

import functools
import json
import os
from pathlib import Path

import launch
import numpy as np
import polarised
import pytest
import stokes
import torus

TABLES = launch.ROOT / "tests/reference/tables"
CASES = json.loads((TABLES / "ipole.json").read_text())
# A folder like TABLES with more of ipole's cases, in cases.json and images/, and the snapshots that they name.
MORE = Path(os.environ.get("GEODESIC_IPOLE_CASES", TABLES / "none"))
MORE_CASES = json.loads((MORE / "cases.json").read_text()) if MORE.is_dir() else {}

TORUS = stokes.M87 | {"disk": "grmhd", "mass_unit": 3.2e26, "r_high": 3, "simulation_outer": 14}
CAMERA = {"spin": torus.SPIN, "inclination": 50, "azimuth": 200, "plane_width": 22}
FINE, SIZE = (48, 56, 64), 6


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    """Writes the torus once for each set of options."""
    return functools.cache(lambda **options: torus.write(tmp_path_factory.mktemp("torus") / "dump.h5", **options))


def check_case(case, expected, tracer, record_property):
    found = stokes.image(case["camera"], case["tracer"] | tracer, expected.shape[-1])
    errors, flux = stokes.errors(found, expected), (found - expected).sum(axis=(1, 2)) / expected[0].sum()
    record_property("nmse", errors)
    record_property("flux", flux)
    assert np.abs(flux).max() < 0.01
    assert (errors < [bound or np.inf for bound in case["nmse"][tracer["quality"]]]).all(), errors


@pytest.mark.parametrize("quality", ["normal", "best"])
@pytest.mark.parametrize("name", CASES)
def test_images_match_ipoles(name, quality, backend, snapshot, record_property):
    tracer = {"quality": quality, "backend": backend}
    tracer |= {"simulation-location": snapshot()} if CASES[name]["tracer"]["disk"] == "grmhd" else {}
    check_case(CASES[name], np.load(TABLES / "ipole.npz")[name].astype(float), tracer, record_property)


@pytest.mark.parametrize("quality", ["normal", "best"])
@pytest.mark.parametrize("name", MORE_CASES)
def test_images_of_real_simulations_match_ipoles(name, quality, backend, record_property):
    case, tracer = MORE_CASES[name], {"quality": quality, "backend": backend}
    tracer |= {"simulation-location": MORE / case["snapshot"]} if "snapshot" in case else {}
    check_case(case, np.load(MORE / f"images/{name}.npy").astype(float), tracer, record_property)


@functools.cache
def screen_paths():
    alpha, beta = (each.ravel() for each in stokes.screen(CAMERA["plane_width"], SIZE))
    rays = polarised.from_screen(torus.SPIN, *np.radians([CAMERA["inclination"], CAMERA["azimuth"]]), 0, alpha, beta)
    return polarised.paths(torus.SPIN, rays, TORUS["simulation_outer"], share=0.04)


def on_screen(primitives, tracer):
    planes = polarised.light(torus.SPIN, screen_paths(), primitives, torus.GAMMA, tracer)
    mass_angle = tracer["mass"] * polarised.SOLAR_LENGTH / (tracer["source_distance"] * polarised.PARSEC)
    planes[:4] *= 1e23 * (mass_angle * CAMERA["plane_width"] / SIZE) ** 2
    return planes


def frozen(_, *place):
    return torus.primitives(0, *place)


@pytest.mark.parametrize(
    ("metric", "changes", "bound"),
    [
        ("MKS", {}, 1e-3),
        ("MMKS", {"mass_unit": 3e27, "frequency": 86e9, "r_low": 2, "r_high": 1}, 1e-2),
        ("MMKS", {"mass_unit": 1e28, "frequency": 5e12, "r_high": 1}, 1e-3),
        ("MKS", {"sigma_cut": 0.02}, 3e-3),
    ],
    ids=["thin", "opaque", "infrared", "cut"],
)
def test_light_and_depths_match_another_method(metric, changes, bound, backend, snapshot, record_property):
    tracer, file = TORUS | changes, snapshot(cells=FINE, metric=metric, outer=15.0)
    found = stokes.image(
        CAMERA, tracer | {"backend": backend, "simulation_location": file}, SIZE, stokes.PLANES + stokes.DEPTHS
    )
    errors = stokes.errors(found, on_screen(frozen, tracer))
    record_property("nmse", errors)
    assert errors.max() < bound, errors


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    folder = tmp_path_factory.mktemp("film")
    for time in 0, *range(25, 88, 3):
        torus.write(folder / f"{time}.h5", time, (24, 24, 48), "MKS", 15.0)
    return {"simulation_location": folder}


def test_slow_light_sees_the_gas_as_it_was_when_the_light_passed(film, backend, record_property):
    found = stokes.image(CAMERA | {"start_time": 60}, TORUS | film | {"slow_light": True, "backend": backend}, SIZE)
    early, right, late = (
        stokes.errors(found, on_screen(lambda t, *place, now=now: torus.primitives(t + now, *place), TORUS)[:4])
        for now in (58, 60, 62)
    )
    record_property("nmse", right)
    assert right.max() < 2e-3, right
    assert right[0] < min(early[0], late[0]) / 3, (early, right, late)


def test_fast_light_sees_one_time_between_two_snapshots(film, backend):
    found = stokes.image(CAMERA | {"start_time": 59.5}, TORUS | film | {"backend": backend}, SIZE)
    early, right, late = (
        stokes.errors(found, on_screen(lambda _, *place, now=now: torus.primitives(now, *place), TORUS)[:4])
        for now in (58, 59.5, 61)
    )
    assert right.max() < 2e-3, right
    assert right[0] < min(early[0], late[0]) / 2, (early, right, late)


@pytest.mark.parametrize("distance", [3.5, 9, 40])
def test_a_camera_in_the_gas_sees_what_another_method_does(distance, film, backend):
    """The nearest is traced in ingoing coordinates."""
    time, fov, kelvin = 70 + distance * (distance > 14), min(120, 1300 / distance), 1e10
    camera = {"spin": torus.SPIN, "inclination": 65, "azimuth": 80, "distance": distance, "fov": fov}
    tracer = TORUS | film | {"slow_light": True, "samples": 1, "flow_white": kelvin, "backend": backend}
    found = launch.light_map(camera | {"start_time": time, "observer": "zamo"}, tracer, 4, 4)["picture"][..., 0]
    right, up = (each.ravel() for each in stokes.screen(2 * np.tan(np.radians(fov / 2)), 4))
    rays = polarised.from_zamo(torus.SPIN, distance, *np.radians([65, 80]), time, right, up)
    path = polarised.paths(torus.SPIN, rays, TORUS["simulation_outer"], share=0.04)
    expected = polarised.light(torus.SPIN, path, torus.primitives, torus.GAMMA, TORUS)[0]
    white = 2 * 1.380649e-16 * kelvin * (TORUS["frequency"] / polarised.C) ** 2
    assert stokes.errors([found * white], [expected])[0] < 1e-3


@pytest.mark.parametrize(("distance", "roll"), [(3.5, 0), (9, 25)])
def test_ticks_of_a_near_camera_lie_along_the_electric_vector(distance, roll, backend, snapshot):
    camera = {"spin": torus.SPIN, "inclination": 65, "azimuth": 80, "distance": distance, "observer": "zamo"}
    tracer = TORUS | {"simulation_location": snapshot(cells=FINE, metric="MKS", outer=15.0), "backend": backend}
    view = {"fov": 0.5, "yaw": -60, "roll": roll}
    picture = launch.video_frame(camera | view, tracer | {"polarisation_ticks": 1, "exposure": -2}, 48, 48)
    left, up = stokes.screen(1, 48) * np.array([-1, 1])[:, None, None]
    drawn = np.angle(np.sum(picture[..., 2] * (up + 1j * left) ** 2)) / 2
    ray = polarised.from_zamo(torus.SPIN, distance, *np.radians([65, 80]), 0, np.tan(np.radians([-60])), np.zeros(1))
    path = polarised.paths(torus.SPIN, ray, TORUS["simulation_outer"], share=0.04)
    _, q, u, *_ = polarised.light(torus.SPIN, path, frozen, torus.GAMMA, TORUS)[:, 0]
    assert abs(np.sin(drawn - np.arctan2(u, q) / 2 - np.radians(roll))) < 0.03


def twofold(_, r, theta, phi):
    return torus.primitives(0, r, theta, 2 * phi)


def axisymmetric(_, r, theta, phi):
    return torus.primitives(0, r, theta, 0 * phi)


@pytest.mark.parametrize(("primitives", "columns", "turns"), [(twofold, 8, 0.5), (axisymmetric, 1, 1.0)])
def test_a_wedge_or_a_single_column_stands_for_the_whole_circle(primitives, columns, turns, snapshot):
    whole, part = (
        stokes.image(
            CAMERA,
            TORUS
            | {"simulation_location": snapshot(cells=(16, 12, n), gas=primitives, turns=share), "quality": "best"},
            9,
        )
        for n, share in ((16, 1.0), (columns, turns))
    )
    assert stokes.errors(part, whole).max() < 1e-5


def test_a_sweep_gives_the_images_of_its_rows_alone(engine, snapshot, tmp_path):
    """Each row needs other cells, or other units for the same cells."""
    rows = [{"r-high": 3, "simulation-outer": 14, "mass-unit": 3e26}]
    for change in {"mass-unit": 1e26}, {"r-high": 40}, {"simulation-outer": 30}, rows[0]:
        rows.append(rows[-1] | change)
    table = tmp_path / "sweep.csv"
    table.write_text("\n".join(",".join(map(str, line)) for line in [rows[0], *(row.values() for row in rows)]))
    tracer = stokes.M87 | {"disk": "grmhd", "simulation_location": snapshot(), "planes": stokes.PLANES} | engine
    camera, size = CAMERA | {"projection": "plane"}, launch.caps("application/x-geodesic-map", width=9, height=7)
    parser = [launch.element("filesrc", location=table), launch.element("geodesiccamparse", camera, frame_per_row=True)]
    alone = [launch.output_of(*launch.traced(camera, tracer | row), size) for row in rows[:4]]
    assert len(set(alone)) == 4
    assert launch.output_of(*launch.traced(parser, tracer | {"batch": 5}), size) == b"".join([*alone, alone[0]])


def test_the_depths_go_on_behind_opaque_gas_and_change_no_light(snapshot, backend):
    tracer = TORUS | {"simulation_location": snapshot(), "mass_unit": 1e29, "backend": backend}
    with_depths = stokes.image(CAMERA, tracer, 9, stokes.PLANES + stokes.DEPTHS)
    assert with_depths[4].max() > 1000
    assert np.array_equal(with_depths[:4], stokes.image(CAMERA, tracer, 9))


def test_a_thin_disk_far_out_is_as_chandrasekhar_tabulates(backend):
    """At 50,000 M space is flat, and the electric vector lies in the disk's plane."""
    tracer = {"disk_outer": 1e5, "disk_cooling": 0, "frequency": 1e9, "backend": backend}
    for cosine, intensity, degree in (0.1, 0.52397, 0.07448), (0.5, 0.86637, 0.02252), (0.9, 1.18947, 0.003155):
        camera = {"inclination": np.degrees(np.arccos(cosine)), "plane_width": 1.5e5}
        plain, darkened = (
            stokes.image(camera, tracer | {"limb_darkening": law}, 3)[:, 1, ::2].mean(axis=1)
            for law in ("none", "chandrasekhar")
        )
        assert not plain[1:].any()
        assert darkened[0] / plain[0] == pytest.approx(intensity, abs=1e-3)
        assert darkened[1:] / darkened[0] == pytest.approx([-degree, 0, 0], abs=2e-4)


@pytest.mark.parametrize("tracer", [{"precision": "double"}, {"integrator": "hamiltonian"}])
def test_each_tracer_darkens_the_thin_disk_alike(tracer):
    case, planes = CASES["thin-disk"], "intensity" if "integrator" in tracer else stokes.PLANES
    usual, other = (stokes.image(case["camera"], case["tracer"] | each, 16, planes) for each in ({}, tracer))
    assert stokes.errors(other, usual).max() < 1e-6
