"""Flights in metric files, the binary and wormholes."""

import general
import keyed
import launch
import numpy as np
import pytest
from general import from_file, shipped
from payload import cameras, middle, turn
from reference import wrapped

FLIGHTS = {
    "circular": dict(motion="orbit", distance=7, inclination=90, time_scale=400),
    "eccentric": dict(motion="orbit", distance=18, eccentricity=0.5, heading=35, time_scale=200, facing="hole"),
    "polar": dict(motion="orbit", distance=12, inclination=0, eccentricity=0.1, time_scale=100, facing="path"),
    "approach": dict(motion="approach", distance=20, periapsis=7, heading=170, slowdown=1),
    "flyby": dict(motion="flyby", distance=20, periapsis=5, heading=-30, inclination=60, azimuth=50, energy=1.1),
    "plunge": dict(motion="plunge", distance=9, angular_momentum=2, heading=40, inclination=65, end_distance=1.7),
    "drop": dict(motion="plunge", distance=9, energy=0, end_distance=2),
}


@pytest.mark.parametrize("name", FLIGHTS)
def test_a_flight_in_kerr_typed_in_is_kerrs(name, tmp_path):
    flight = FLIGHTS[name] | {"duration": 3}
    if "slowdown" in flight:
        flight |= {"inclination": 90, "heading": 180}  # off the equator, Kerr's flights slow down by another rule
    typed = cameras("3/1", **from_file(tmp_path, general.KERR), **flight)
    exact = cameras("3/1", metric="johannsen", spin=0.9, **flight)
    assert np.abs(wrapped(middle(typed)["position"] - middle(exact)["position"])).max() < 1e-5
    for field in "time", "velocity":
        assert middle(typed)[field] == pytest.approx(middle(exact)[field], abs=1e-5)
    assert (turn(typed).inv() * turn(exact)).magnitude().max() < 1e-5


def test_a_flight_past_the_binary_is_a_geodesic():
    binary = general.Binary(0.6, 8)
    flight = dict(motion="flyby", distance=30, periapsis=12, heading=50, inclination=70, azimuth=40, start_time=17)
    instants = middle(cameras("2/1", metric="binary", primary_mass=0.6, separation=8, **flight))
    frames = [binary.normal_frame(instant["time"], *instant["position"]) for instant in instants]
    times = 10 * np.arange(len(frames))
    path = binary.follow(frames[0][0], instants[0]["velocity"] @ frames[0][1], times[[0, -1]], t_eval=times)
    assert np.abs(path.y[:4].T - [event for event, _ in frames]).max() < 1e-6
    assert instants["position"][:, 0].min() == pytest.approx(12, abs=0.1)


@pytest.mark.parametrize(
    ("metric", "ends"),
    [
        (shipped("hayward", l=0), (2.03, 2.05)),
        (shipped("tilted-kerr", ax=0, ay=0, az=0), (1.99, 2.01)),
        (shipped("hayward", l=1.5), (0, 0.01)),
        (shipped("alcubierre") | {"energy": 1.5, "start_time": 100}, (0, 0.01)),
        ({"metric": "binary", "separation": 6}, (0, 5)),
    ],
    ids=["before a horizon", "across one", "at a regular centre", "in flat space", "among two holes"],
)
def test_a_plunge_ends(metric, ends):
    flight = dict(motion="plunge", distance=15, duration=1, end="hold", num_buffers=4)
    assert ends[0] < keyed.distances(cameras("2/1", **metric, **flight))[-1] < ends[1]


def test_an_orbit_is_the_same_wherever_the_stream_starts():
    orbit = dict(**shipped("majumdar-papapetrou"), motion="orbit", distance=12, time_scale=1500)
    whole, late = cameras("1/1", **orbit, num_buffers=4), cameras("1/1", **orbit, first_frame=3, num_buffers=1)
    assert whole[3].tobytes() == late[0].tobytes()


def test_a_journey_hands_over_to_an_orbit(tmp_path):
    (journey := tmp_path / "journey").write_text("motion,duration,periapsis\napproach,2,8\norbit,3,")
    frames = middle(cameras("4/1", **shipped("hayward", l=0), inclination=90, journey=journey))
    turned = np.diff(np.unwrap(frames["position"][12:, 2])) / np.diff(frames["time"][12:])
    assert turned == pytest.approx(8**-1.5, rel=1e-5)


def test_a_flyby_of_the_ellis_wormhole_turns_as_light_would():
    """With b = 2 that is by 0.229908056 radians, of which these ends leave out 4 / 10000."""
    flight = dict(motion="flyby", distance=1e4, periapsis=np.sqrt(3), energy=1.25, inclination=90, duration=1)
    instants = middle(cameras("2/1", metric="ellis", **flight, end="hold", num_buffers=3))
    assert instants["position"][:, 0] == pytest.approx([1e4, np.sqrt(3), 1e4], rel=1e-6)
    assert instants["position"][2, 2] % (2 * np.pi) == pytest.approx(np.pi + 0.229908056 - 4e-4, abs=1e-6)
    assert instants["velocity"][1] == pytest.approx([1.25, 0, 0.75, 0], abs=1e-6)


def test_a_plunge_goes_through_a_wormhole_and_an_orbit_round_its_throat():
    plunge = middle(cameras("1/1", metric="wormhole", motion="plunge", distance=6, energy=1.25, time_scale=4))
    assert plunge["position"][:4, 0] == pytest.approx([6, 3, 0, -3], abs=1e-9)
    circle = dict(motion="orbit", distance=0, inclination=90, energy=1.25, time_scale=1, num_buffers=3)
    assert middle(cameras("1/1", metric="wormhole", **circle))["position"][:, 2] == pytest.approx([0, 0.75, 1.5])


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        (shipped("alcubierre") | {"motion": "orbit"}, "nothing pulls there"),
        (shipped("alcubierre") | {"motion": "flyby"}, "energy=1 is too low"),
        (shipped("hayward") | {"motion": "orbit", "distance": 2.5}, "too close"),
        (shipped("hayward") | {"motion": "flyby", "periapsis": 3}, "turns round at periapsis=3"),
        (shipped("hayward") | {"motion": "plunge", "angular_momentum": 6}, "turns back at"),
        (shipped("hayward") | {"motion": "plunge", "end_distance": 1}, "cannot reach end-distance=1"),
        ({"metric": "ellis", "motion": "plunge"}, "an energy over 1"),
        ({"metric": "ellis", "motion": "orbit", "energy": 1.1}, "circles round its throat"),
    ],
)
def test_an_impossible_flight_is_refused(properties, message):
    assert message in launch.error_of(launch.element("geodesiccamsrc", properties))
