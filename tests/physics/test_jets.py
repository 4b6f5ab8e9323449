"""Jets: their beaming and their knots' speed against closed forms, and what hides them."""

import launch
import numpy as np
import photometry
import pytest

JETS = {"jet_brightness": 1, "disk": "none", "sky": "none", "samples": 1}
SCREEN = {"projection": "plane", "inclination": 50, "motion": "none"}


def light(camera, tracer, width=32, height=32):
    return photometry.luminance(launch.light_map(camera, JETS | tracer, width, height)["disk"])


@pytest.mark.parametrize("integrator", ["auto", "hamiltonian"])
@pytest.mark.parametrize("beaming", [1, 0.5])
def test_light_is_beamed_as_a_steady_jets(backend, integrator, beaming):
    """By delta^(2 + alpha), where delta = 1 / (gamma (1 - beta cos theta)): Lind & Blandford (1985). So far out,
    gravity changes nothing."""
    tracer = {"jet_length": 1e4, "jet_angle": 1.5, "jet_turbulence": 0, "beaming": beaming, "backend": backend}
    speeds, cosine = np.array([0.05, 0.6, 0.95]), np.cos(np.radians(50))
    rows = np.array(
        [
            light(SCREEN | {"plane_width": 600}, tracer | {"jet_speed": speed, "integrator": integrator}, 12, 160).sum(
                axis=1
            )
            for speed in speeds
        ]
    )
    near, far = rows[:, :60].sum(axis=1), rows[:, -60:].sum(axis=1)
    towards, away = ((np.sqrt(1 - speeds**2) / (1 - sign * speeds * cosine)) ** (2.7 * beaming) for sign in (1, -1))
    assert near / near[0] == pytest.approx(towards / towards[0], rel=0.005)
    assert near / far == pytest.approx(towards / away, rel=0.02)


@pytest.mark.parametrize(("rows", "sign"), [(slice(100, 400), 1), (slice(-100, -400, -1), -1)], ids=["near", "far"])
def test_knots_move_at_the_apparent_speed(backend, rows, sign):
    """beta sin theta / (1 - beta cos theta), which is 1.6 c for the near jet: Rees (1966). A pixel is 1/2 M."""
    speed, angle, elapsed = 0.9, np.radians(50), 12
    tracer = {"jet_speed": speed, "jet_length": 2000, "jet_angle": 1, "backend": backend}
    smooth, before, after = (
        light(SCREEN | {"plane_width": 2, "start_time": time}, tracer | {"jet_turbulence": turbulence}, 4, 1200).sum(
            axis=1
        )
        for time, turbulence in ((0, 0), (0, 1), (elapsed, 1))
    )
    shifts = np.arange(60)
    likeness = [
        np.corrcoef((before / smooth)[rows], np.roll(after / smooth, sign * shift)[rows])[0, 1] for shift in shifts
    ]
    expected = speed * np.sin(angle) / (1 - sign * speed * np.cos(angle)) * elapsed
    assert max(likeness) > 0.9 and np.argmax(likeness) / 2 == pytest.approx(expected, abs=0.8)


@pytest.mark.parametrize("integrator", ["auto", "hamiltonian"])
@pytest.mark.parametrize(
    "disk", [{"disk": "thin"}, {"disk": "thick", "disk_depth": 100, "disk_thickness": 0.02}], ids=["thin", "thick"]
)
def test_a_disk_hides_the_far_jet_and_not_the_near_one(backend, disk, integrator):
    camera, tracer = SCREEN | {"plane_width": 80}, {"integrator": integrator, "backend": backend, "jet_angle": 12}
    dark = {"disk_outer": 40, "disk_softness": 0, "disk_turbulence": 0, "disk_brightness": 0}
    alone, together = light(camera, tracer, 40, 40), light(camera, tracer | disk | dark, 40, 40)
    # The disk covers rows 7 to 32.
    near, behind, beyond = slice(8, 15), slice(25, 32), slice(35, 40)
    assert alone[behind].max() > 0.1 and not together[behind].any()
    for rows in near, beyond:
        assert together[rows] == pytest.approx(alone[rows], abs=0.02 * alone[rows].max())


def test_a_picture_on_the_disk_hides_the_far_jet_by_its_alpha(backend, tmp_path):
    """The half of the picture that is nearer to a camera at azimuth 0 is a quarter opaque."""
    from PIL import Image

    alpha = np.repeat(np.uint8([255, 64]), 16)[:, None].repeat(32, axis=1)
    Image.fromarray(np.dstack([0 * alpha] * 3 + [alpha])).save(tmp_path / "disk.png")
    tracer = {"backend": backend, "jet_angle": 12, "disk_outer": 40}
    painted = tracer | {"disk": "thin", "disk_location": tmp_path / "disk.png"}
    for azimuth, share in (0, 0.75), (180, 0):
        alone, together = (
            light(SCREEN | {"plane_width": 80, "azimuth": azimuth}, each)[21:25] for each in (tracer, painted)
        )
        assert together.sum() == pytest.approx(share * alone.sum(), abs=0.01 * alone.sum())


@pytest.mark.parametrize(
    "camera",
    [{"distance": 40, "fov": 60}, {"distance": 4, "fov": 150}, {"distance": 30, "inclination": 2, "fov": 100}],
    ids=["far", "near", "within"],
)
def test_both_integrators_see_the_same_jets(backend, camera):
    """Only Kerr's leaves out rays that cannot meet them."""
    camera = {"spin": 0.9, "inclination": 65, "start_time": 100} | camera
    usual, general = (light(camera, {"integrator": name, "backend": backend}) for name in ("auto", "hamiltonian"))
    assert np.abs(general - usual).sum() < 0.02 * usual.sum()
    assert np.mean((usual > 1e-4) != (general > 1e-4)) < 0.005


@pytest.mark.parametrize(
    ("camera", "tracer"),
    [
        ({"spin": 1, "inclination": 0, "distance": 3}, {"jet_speed": 0.995, "jet_angle": 30, "disk_thickness": 0.5}),
        (
            {"spin": -1, "inclination": 90, "distance": 1e4, "fov": 1},
            {"jet_speed": 0.05, "jet_length": 1e4, "disk_outer": 1e5},
        ),
        (
            {"spin": 0.998, "distance": 1, "observer": "freefall", "coordinates": "ingoing", "fov": 170},
            {"disk_turbulence": 2},
        ),
        (
            {"metric": "johannsen", "spin": 0.9, "alpha22": 2, "distance": 8, "fov": 120},
            {"jet_length": 10, "loop_period": 1e-40},
        ),
    ],
)
def test_hard_views_are_finite_and_resolved(backend, camera, tracer):
    tracer = JETS | {"disk": "thick", "backend": backend} | tracer
    picture = launch.light_map(camera, tracer, 24, 16)["disk"]
    assert np.isfinite(picture).all() and 0 < picture.max() < 1e5


@pytest.mark.parametrize(
    ("camera", "tracer", "words"),
    [({"metric": "wormhole"}, {}, "needs a single black hole"), ({}, {"precision": "double"}, "precision=single")],
)
def test_jets_that_cannot_be_traced_are_refused(camera, tracer, words):
    error = launch.error_of(*launch.traced(camera, JETS | tracer), "video/x-raw,width=8,height=8")
    assert "jet-brightness" in error and words in error


@pytest.mark.parametrize(
    ("disk", "media"), [("flow", "video/x-raw"), ("thin", "application/x-geodesic-map,content=rays")]
)
def test_jets_that_are_not_shown_are_reported(disk, media):
    printed = launch.run(*launch.traced({}, JETS | {"disk": disk}), f"{media},width=8,height=8", "fakesink")
    assert printed.count("jet-brightness is ignored") == 1
