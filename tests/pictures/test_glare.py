"""The glare's shape, its light from outside the frame, and streaks."""

import keyed
import launch
import numpy as np
import pytest
from photometry import FLAT, PANORAMA, degrees_between, luminance, panorama_pixels, write_catalog, write_radiance
from scipy.ndimage import map_coordinates

BEACON = {"motion": "none", "distance": 600, "inclination": 80, "fov": 40}
WIDTH, HEIGHT = 240, 136


@pytest.fixture
def tracer(backend):
    return {"backend": backend, "sky": "none", "bloom": 0.3, "samples": 1}


@pytest.fixture
def star(tracer, tmp_path):
    """An orange star, straight ahead."""
    return tracer | {"disk": "none", "sky": "stars", "star-catalog": write_catalog(tmp_path, (180, 0, -3, 1.4))}


def glare_of(camera, tracer, width=WIDTH, height=HEIGHT):
    return launch.light_map(camera, tracer, width, height)["picture"]


def ring(light, radius):
    """Every 5 degrees anticlockwise from the right, round the middle."""
    angles = np.radians(np.arange(0, 360, 5))
    middle = (np.array(light.shape[:2]) - 1) / 2
    return map_coordinates(light, [middle[0] - radius * np.sin(angles), middle[1] + radius * np.cos(angles)], order=1)


def test_it_is_round_with_a_long_tail_in_the_colour_of_its_source(star):
    light = glare_of(FLAT, star, 240, 240)
    radii = np.array([6, 12, 24, 48, 96])
    rings = np.array([ring(luminance(light), radius) for radius in radii])
    assert np.all(np.ptp(rings, axis=1) < 0.2 * rings.mean(axis=1))
    slopes = np.diff(np.log2(rings.mean(axis=1)))
    assert np.all((slopes > -3.3) & (slopes < -1.8))
    assert light[0, 0, 0] / light[0, 0, 2] == pytest.approx(light[120, 120, 0] / light[120, 120, 2], rel=0.01)


def test_a_halo_is_steady_as_its_star_crosses_the_pixels(star):
    with keyed.stages("time,distance,inclination,yaw\n0,1e10,90,0\n11,1e10,90,1.1\n", "1/1") as camera:
        frames = launch.light_maps(camera, star, 480, 64, frames=12)
    halos = []
    for frame in frames:
        core = luminance(frame["sky"]).sum(axis=0)
        offsets = np.arange(480) - np.average(np.arange(480), weights=core)
        halos.append(np.interp([-12, -6, 6, 12], offsets, luminance(frame["picture"]).sum(axis=0)))
    assert np.all(np.ptp(halos, axis=0) < 0.12 * np.mean(halos, axis=0))


@pytest.mark.parametrize("lens", [{"fov": 60}, {"fov": 150}, PANORAMA, {"projection": "plane", "plane-width": 1e6}])
def test_an_even_sky_stays_even(tracer, tmp_path, lens):
    write_radiance(tmp_path / "sky.hdr", np.ones((8, 16, 3)))
    layers = launch.light_map(FLAT | lens, tracer | {"disk": "none", "sky-location": tmp_path / "sky.hdr"}, 90, 46)
    assert layers["picture"] == pytest.approx(layers["sky"], rel=0.01)


def test_light_outside_the_frame_glows_as_it_would_inside(tracer):
    """Against the same distances from the source, when that is in the frame."""

    def profile(yaw):
        layers = launch.light_map(BEACON | {"yaw": yaw}, tracer | {"samples": 16}, WIDTH, HEIGHT)
        source = WIDTH / 2 * (1 - np.tan(np.radians(yaw)) / np.tan(np.radians(20)))
        row = luminance(layers["picture"][HEIGHT // 2]) * np.cos(np.radians(yaw)) ** 3
        return np.interp([50, 80, 120], np.arange(WIDTH) + 0.5 - source, row), layers["disk"].max()

    (inside, _), (outside, brightest) = profile(10), profile(24)
    assert brightest == 0
    assert outside == pytest.approx(inside, rel=0.35)


def test_the_glow_does_not_jump_as_its_source_leaves(tracer):
    with keyed.stages("time,distance,inclination,fov,yaw\n0,600,80,40,16\n39,600,80,40,26\n", "1/1") as camera:
        frames = launch.light_maps(camera, tracer | {"samples": 0}, WIDTH, 64, frames=40)
    glow = np.log([luminance(frame["picture"][:, 60:]).sum() for frame in frames])
    assert np.abs(np.diff(glow)).max() < 0.12


def test_it_is_the_same_at_every_quality_of_live_pacing(tracer):
    def glow(settings):
        return luminance(
            glare_of({"motion": "none", "distance": 80}, tracer | {"samples": 0, "disk-turbulence": 0} | settings)
        )[:30]

    best = glow({"quality": "best"})
    assert glow({"quality": "normal"}) == pytest.approx(best, rel=0.03)
    assert glow({"samples": 1}) == pytest.approx(best, rel=0.03)


@pytest.mark.parametrize("pitch", [0, 60])
def test_in_a_panorama_it_is_round_on_the_sphere(star, pitch):
    directions = panorama_pixels(512, 256)[0]
    layers = launch.light_map(FLAT | PANORAMA | {"pitch": pitch, "yaw": 180}, star, 512, 256)
    away = degrees_between(directions, directions.reshape(-1, 3)[luminance(layers["sky"]).argmax()])
    for radius in (6, 50):
        around = luminance(layers["picture"])[np.abs(away / radius - 1) < 0.05]
        assert around.std() < 0.25 * around.mean()


@pytest.mark.parametrize(("count", "angle"), [(1, 0), (3, 20)])
def test_streaks_point_where_asked_and_keep_the_light(star, count, angle):
    plain, streaked = (
        luminance(glare_of(FLAT, star | {"streaks": share, "streak-count": count, "streak-angle": angle}, 160, 160))
        for share in (0, 0.5)
    )
    brighter = 5 * np.flatnonzero(ring(streaked, 40) > 2 * ring(plain, 40))
    assert list(brighter) == list(np.arange(angle, 360, 180 // count))
    assert streaked.sum() == pytest.approx(plain.sum(), rel=0.02)
