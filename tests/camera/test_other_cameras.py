"""Cameras in Johannsen's metric and in wormholes."""

import keyed
import launch
import numpy as np
import payload
import pytest
from launch import caps, element
from written import made_again, open_fits

JOHANNSEN = {"spin": 0.7, "alpha13": 1.5, "alpha22": -0.8, "alpha52": 2, "epsilon3": 3}
PLACE = {"metric": "johannsen", "distance": 3.5, "inclination": 50, "num_buffers": 1}


def coordinate_velocity(camera):
    """The metric, and the camera's four-velocity on (t, r, theta, phi)."""
    pytest.importorskip("astropy")
    instant = payload.middle(camera)
    g = pytest.importorskip("gas").metric(*instant["position"][:2], **JOHANNSEN)
    inverse = np.linalg.inv(g)
    axes = [-inverse[0] / np.sqrt(-inverse[0, 0])]
    axes += [sign * np.eye(4)[i] / np.sqrt(g[i, i]) for sign, i in ((-1, 1), (1, 3), (-1, 2))]
    assert (camera["reference"], camera["coordinates"]) == (0, 0)
    return g, instant["velocity"] @ axes


def test_johannsens_observers_move_as_they_are_defined():
    def seen(**properties):
        return coordinate_velocity(payload.cameras(**PLACE | JOHANNSEN | properties)[0])

    _, u = seen(observer="static")
    assert u[1:] == pytest.approx([0, 0, 0], abs=1e-12)
    g, u = seen(observer="freefall")
    assert (g @ u)[[0, 2, 3]] == pytest.approx([-1, 0, 0], abs=1e-12) and u[1] < 0
    _, u = seen(observer="path", turn_rate=90, time_scale=20)
    assert u[1:] / u[0] == pytest.approx([0, 0, np.pi / 40], abs=1e-9)


def test_the_payload_holds_only_what_the_metric_has():
    johannsen = payload.cameras(**PLACE | JOHANNSEN)[0]
    assert list(johannsen["metric_parameters"]) == [1.5, -0.8, 2, 3, 0, 0, 0, 0]
    wormhole = payload.cameras(metric="wormhole", throat_length=3, lensing_width=0.1, distance=-2, num_buffers=1)[0]
    assert list(wormhole["metric_parameters"]) == [0, 0, 0, 0, 3, 0.1, 0, 0]
    assert (wormhole["metric"], wormhole["spin"], payload.middle(wormhole)["position"][0]) == (3, 0, -2)


def test_keyframes_fly_through_a_wormhole_at_the_paths_velocity():
    text = keyed.table(time=[0, 4], distance=[4, -4], azimuth=[0, 90])
    frames = keyed.cameras(text, metric="ellis", observer="path", interpolation="linear", inclination=90, time_scale=5)
    distances, u = keyed.distances(frames), payload.middle(frames)["velocity"]
    assert distances == pytest.approx(np.linspace(4, -4, 9))
    assert u[:, 1] / u[:, 0] == pytest.approx(0.4)
    assert u[:, 2] / u[:, 0] == pytest.approx(np.hypot(1, distances) * np.pi / 40)


def test_each_row_may_have_its_own_spacetime():
    text = "metric,alpha13,throat-length\nkerr,0,0\njohannsen,2,0\nwormhole,0,4\n"
    frames = keyed.cameras(text, frame_per_row="true")
    assert [(frame["metric"], frame["metric_parameters"].sum()) for frame in frames] == [(0, 0), (1, 2), (3, 4.25)]


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"alpha13": 1}, "alpha13=1 has no meaning in metric=kerr"),
        ({"metric": "ellis", "throat_length": 2}, "throat-length=2 has no meaning in metric=ellis"),
        ({"metric": "wormhole", "spin": 0.5}, "spin=0.5 has no meaning in metric=wormhole"),
        ({"metric": "johannsen", "charge": 0.1}, "charge=0.1 has no meaning in metric=johannsen"),
        ({"metric": "johannsen", "alpha52": -50}, "alpha52=-50"),
        ({"metric": "johannsen", "distance": 1.2, "observer": "freefall"}, "outside the horizon"),
        ({"metric": "johannsen", "distance": 1.9, "inclination": 90, "observer": "static"}, "must be over 2 M"),
        ({"metric": "johannsen", "coordinates": "ingoing"}, "only in metric=kerr"),
        ({"metric": "ellis", "motion": "plunge"}, "an energy over 1"),
        ({"distance": -3}, "distance=-3 must be outside"),
    ],
)
def test_what_a_metric_lacks_is_refused(properties, words):
    assert words in launch.error_of(element("geodesiccamsrc", properties, num_buffers=1))


@pytest.mark.parametrize(
    "camera",
    [
        PLACE | JOHANNSEN | {"observer": "freefall", "fov": 150},
        {"metric": "wormhole", "throat_length": 1.5, "distance": -3, "yaw": 170, "observer": "path", "turn_rate": 50},
    ],
    ids=["johannsen", "wormhole"],
)
def test_a_fits_file_alone_makes_its_frame_again(tmp_path, camera):

    size = caps("application/x-geodesic-map", width=12, height=8)
    first = open_fits(launch.output_of(*launch.traced(camera, {"disk": "none"}), size, "geodesicfitsenc"))
    assert first[0].header["METRIC"] == camera["metric"]
    again = open_fits(made_again(first[0].header["PIPELINE"], tmp_path))
    for name in "HIT", "SKY_THETA", "SKY_PHI", "REDSHIFT":
        np.testing.assert_allclose(again[name].data, first[name].data, atol=1e-4)


def test_the_view_does_not_jump_in_a_wormholes_mouths_or_middle(backend):
    text = keyed.table(distance=[place + step for place in (0.25, 0, -0.25) for step in (1e-6, -1e-6)])
    with keyed.stages(text, frame_per_row="true", metric="wormhole", yaw=30) as source:
        maps = launch.ray_maps(source, {"disk": "none", "backend": backend}, 12, 8, frames=6)
    for before, after in zip(maps[::2], maps[1::2], strict=True):
        assert (before["hit"] == 4).all() and (after["hit"] == 4).all()
        assert after["sky_theta"] == pytest.approx(before["sky_theta"], abs=1e-3)


def test_the_example_flight_starts_and_ends_facing_the_mouth():
    with keyed.stages(
        (launch.ROOT / "pipelines/wormhole.csv").read_text(), framerate="1/12", metric="wormhole"
    ) as keys:
        maps = launch.ray_maps(keys, {"disk": "none"}, 9, 5, frames=3)
    assert [(planes["hit"][2, 4], planes["hit"][0, 0]) for planes in maps] == [(4, 1), (4, 4), (1, 4)]
