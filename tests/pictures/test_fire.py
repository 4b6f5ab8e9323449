"""The default look: its tone map, the thin disk from close by, and loops."""

import launch
import numpy as np
import pytest
from photometry import blackbody, linear_from_srgb, luminance, shrunk
from test_developing import Chart, oklab_hue

SKIMMING = {"motion": "none", "distance": 12, "inclination": 88.5, "fov": 90, "yaw": -35}
STOPS = 2.0 ** np.arange(-7, 12)


@pytest.fixture
def tracer(backend):
    return {"backend": backend, "sky": "none", "quality": "draft"}


def developed(backend, folder, colour, format="RGBA64_LE", tracer=None, **fields):
    ramp = Chart(backend, folder, np.outer(STOPS, colour / np.max(colour)))
    return ramp.codes(format, {"auto-exposure": 0} | (tracer or {}), **fields)


def test_warm_light_runs_from_red_through_yellow_to_white(backend, tmp_path):
    shown = linear_from_srgb(developed(backend, tmp_path, blackbody(3200)) / 65535)
    assert np.all(np.diff(shown, axis=0) >= 0)
    hues = oklab_hue(shown[2:11])
    assert hues[0] < 45 and hues[-1] > 95, hues
    assert np.all(np.diff(hues) > -1), hues
    assert shown[-1] == pytest.approx(1, abs=0.02)


def test_greys_stay_grey_and_pure_colours_end_as_white(backend, tmp_path):
    greys = developed(backend, tmp_path, np.ones(3))
    assert np.ptp(greys, axis=1).max() < 0.01 * 65535
    assert linear_from_srgb(greys[STOPS == 0.25] / 65535) == pytest.approx(0.25, rel=0.1)
    for colour in np.eye(3):
        shown = developed(backend, tmp_path, colour)
        assert np.all(np.diff(shown, axis=0) >= 0)
        assert shown[-1].min() > 0.98 * 65535


def test_hdr_highlights_roll_off_at_the_peak(backend, tmp_path):
    luma = developed(backend, tmp_path, np.ones(3), "I420_10LE", {"peak-luminance": 2000}, colorimetry="bt2100-pq")
    power = ((luma[:, 0] - 64) / 876) ** (32 / 2523)
    nits = 1e4 * ((power - 3424 / 4096) / (2413 / 128 - 2392 / 128 * power)) ** (16384 / 2610)
    assert nits[STOPS == 1] == pytest.approx(203, rel=0.15)
    assert nits[-1] == pytest.approx(2000, rel=0.02)


def test_a_hot_disk_is_blue_and_has_a_bright_side(tracer):
    def sides(tone_map):
        more = {"disk-temperature": 30000, "tone-map": tone_map, "auto-exposure": 0, "exposure": -4}
        light = linear_from_srgb(launch.video_frame({"inclination": 70}, tracer | more, 96, 54)[..., :3] / 255)
        return light[:, :48].sum(axis=(0, 1)), light[:, 48:].sum(axis=(0, 1))

    (left, right), plain = sides("fire"), sides("filmic")
    assert left[2] > left[1] > left[0]
    assert luminance(left) / luminance(right) > 2 * luminance(plain[0]) / luminance(plain[1])


def test_the_tone_map_leaves_a_map_of_light_alone(tracer):
    fire, none = (launch.light_map(SKIMMING, tracer | {"tone-map": name})["picture"] for name in ("fire", "none"))
    assert np.array_equal(fire, none)


@pytest.mark.parametrize("width", [48, 384])
def test_turbulence_keeps_the_mean_light_at_any_size(tracer, width):
    camera, tracer = {"inclination": 0, "fov": 50}, tracer | {"disk-cooling": 0, "beaming": 0, "disk-softness": 0}
    smooth, rough = (launch.light_map(camera, tracer | {"disk-turbulence": t}, width, width)["disk"] for t in (0, 1))
    assert luminance(rough).mean() == pytest.approx(luminance(smooth).mean(), rel=0.12)


@pytest.mark.parametrize("fov", [20, 2, 0.2, 0.02])
def test_detail_goes_on_and_one_sample_is_enough(tracer, fov):
    camera = {"motion": "none", "distance": 30, "inclination": 20, "yaw": 25, "fov": fov}
    tracer |= {"disk-softness": 0, "disk-cooling": 0, "beaming": 0, "bloom": 0, "quality": "normal"}
    one, many = (
        np.log(luminance(launch.light_map(camera, tracer | {"samples": n}, 64, 64)["disk"]) + 1e-3) for n in (1, 16)
    )
    on_disk = np.minimum(one, many) > -3
    detail = (one - np.kron(shrunk(one[..., None], 8)[..., 0], np.ones((8, 8))))[on_disk]
    assert np.median(np.abs(detail)) > 0.02
    assert np.median(np.abs(one - many)[on_disk]) < 0.15 * np.median(np.abs(detail))


@pytest.mark.parametrize("more", [{}, {"quality": "normal"}, {"integrator": "hamiltonian"}, {"precision": "double"}])
def test_passing_through_the_plane_is_continuous(tracer, more):
    def changes(haze):
        frames = [
            launch.video_frame(SKIMMING | {"inclination": angle}, tracer | more | {"disk-haze": haze}, 96, 54)
            for angle in (89.999, 90, 90.001)
        ]
        return np.abs(np.diff(np.array(frames, float)[..., :3], axis=0)).mean(axis=(1, 2, 3))

    assert changes(1).max() < 2
    if not more:
        assert changes(0).min() > 20


def test_flames_rise_over_the_horizon_and_move_on_smoothly(tracer):
    def above_the_horizon(distance, **more):
        return luminance(launch.light_map(SKIMMING | {"distance": distance}, tracer | more, 160, 90)["disk"][:42, :70])

    flames = above_the_horizon(12)
    assert flames.mean() > 2 * above_the_horizon(12, disk_turbulence=0).mean() > 0
    assert above_the_horizon(12, disk_haze=0).max() == 0
    curtain = 2 ** (57 / 16)
    inside, outside = (above_the_horizon(curtain * share) for share in (1 - 1e-6, 1 + 1e-6))
    assert np.abs(inside - outside).mean() < 0.01 * inside.mean()


@pytest.mark.parametrize(("camera", "more"), [({}, {}), (SKIMMING, {"disk-softness": 0})])
def test_there_is_no_haze_from_afar_or_on_a_sharp_disk(tracer, camera, more):
    hazy, clear = (launch.light_map(camera, tracer | more | {"disk-haze": haze})["picture"] for haze in (4, 0))
    assert np.array_equal(hazy, clear)


@pytest.mark.parametrize("camera", [{"motion": "none", "inclination": 50}, SKIMMING])
def test_a_loop_repeats_and_has_no_jump(tracer, camera):
    period, camera = 60, camera | {"time-scale": 0.9375}  # 32 frames in each M
    tracer |= {"loop-period": period / 32}
    frames = np.array([m["disk"] for m in launch.light_maps(camera, tracer, 48, 27, frames=period + 2)])
    steps = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert np.abs(frames[period:] - frames[:2]).mean() < 0.05 * steps.mean()
    assert 0.3 * steps.mean() < steps.min() and steps.max() < 2 * steps.mean()
    tracer |= {"loop-period": 60, "spot-brightness": 1, "spot-orbit": 5}
    first, later = (launch.light_map(camera | {"first-frame": n}, tracer, 48, 27)["disk"] for n in (0, 60 * 32 * 10**6))
    assert np.abs(later - first).mean() < 1e-3 * first.mean()
