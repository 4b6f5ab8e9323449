"""The analytic hot flow, its flare, and pictures of plasmas."""

import launch
import numpy as np
import pytest
import stokes

RIAF = {"disk": "riaf"}
SCREEN = {"projection": "plane", "plane_width": 24, "spin": 0.9, "inclination": 30}
# The flow itself is too cold to shine.
FLARE = RIAF | {"riaf_temperature": 1e8, "riaf_density": 1e5, "riaf_beta": 0.1, "spot_brightness": 1, "spot_size": 1}


def orbit(radius, spin, tracer, frames=8):
    """A flare's images from above, at even steps of its period."""
    period = 2 * np.pi * (radius**1.5 + spin)
    camera = {"spin": spin, "inclination": 0, "plane_width": 3 * radius, "time_scale": 30 * period / frames}
    return stokes.maps(camera, FLARE | {"spot_orbit": radius, "riaf_thickness": 1} | tracer, 30, frames)


@pytest.mark.parametrize("slow_light", [False, True])
def test_a_flares_centroid_circles_once_an_orbit_and_its_polarisation_twice(slow_light, backend):
    images = orbit(9, 0.5, {"slow_light": slow_light, "spot_azimuth": 40, "riaf_field_pitch": 90, "backend": backend})
    alpha, beta = stokes.screen(27, 30)
    flux = images.sum(axis=(2, 3)).T
    centroid = (images[:, 0] * (alpha + 1j * beta)).sum(axis=(1, 2)) / flux[0]
    turns = np.exp(2j * np.pi * np.arange(8) / 8)
    assert flux[0] == pytest.approx(flux[0].mean(), rel=0.05)
    assert centroid == pytest.approx(centroid[0] * turns, rel=0.05)
    linear = flux[1] + 1j * flux[2]
    assert abs(linear[0]) > 0.3 * flux[0, 0]
    assert linear == pytest.approx(linear[0] * turns**2, rel=0.08)


def test_a_far_flare_is_where_its_azimuth_and_the_lights_delay_put_it(backend):
    """Seen from above, light from the plane at r has a lag of -2 ln(r / 2)."""
    alpha, beta = stokes.screen(180, 30)
    tracer = {"spot_azimuth": 40, "spot_size": 6, "simulation_outer": 100, "backend": backend}
    angles = [
        np.angle((orbit(60, 0, tracer | {"slow_light": slow}, 1)[0, 0] * (alpha + 1j * beta)).sum())
        for slow in (False, True)
    ]
    assert np.degrees(angles[0]) == pytest.approx(40 - 90, abs=0.5)
    assert (angles[1] - angles[0]) * 60**1.5 == pytest.approx(2 * np.log(60 / 2), abs=1.5)


def test_no_step_passes_a_small_flare_by(backend):
    """A thin flare's flux goes as its volume."""
    tracer = FLARE | {"spot_orbit": 30, "spot_azimuth": 180, "backend": backend}
    peaks = [
        stokes.image(
            {"spin": 0, "inclination": 90, "plane_width": 1e-3, "azimuth": 180}, tracer | {"spot_size": size}, 1
        )[0]
        for size in (0.02, 0.2)
    ]
    assert peaks[1] / peaks[0] == pytest.approx(10, rel=0.03)


def test_reversing_the_field_of_thin_gas_reverses_v_alone():
    tracer = RIAF | {"riaf_density": 1e3, "riaf_beta": 1e-3, "riaf_temperature": 1e12, "frequency": 1e12}
    one, other = (stokes.image(SCREEN, tracer | {"riaf_field_pitch": pitch}, 8) for pitch in (60, -120))
    assert stokes.errors(other * np.array([1, 1, 1, -1])[:, None, None], one).max() < 1e-4


@pytest.mark.parametrize(
    ("camera", "tracer"),
    [
        ({"spin": 0, "inclination": 90}, {}),
        ({"spin": 1, "inclination": 0}, {"riaf_thickness": 100, "riaf_field_pitch": 90}),
        ({"spin": 1, "inclination": 90}, {"slow_light": True, "spot_brightness": 1e4, "spot_size": 0.01}),
        ({"spin": -1, "inclination": 180}, {"riaf_rotation": 0, "riaf_infall": 1, "riaf_thickness": 0.01}),
        ({}, {"riaf_density": 1e24, "riaf_temperature": 1e14, "frequency": 1e6, "mass": 1e13, "source_distance": 1e11}),
        ({}, {"riaf_density": 1e24, "riaf_temperature": 1e7, "frequency": 1e21, "simulation_outer": 1e5}),
        ({}, {"riaf_density": 1e-6, "riaf_beta": 1e6, "simulation_outer": 1.5}),
    ],
)
def test_extreme_scenes_give_finite_light_that_is_at_most_wholly_polarised(camera, tracer, backend):
    """The frame has a ray through its very centre, and a column that passes over the pole."""
    planes = stokes.image(SCREEN | camera, RIAF | tracer | {"backend": backend}, 9, stokes.PLANES + stokes.DEPTHS)
    assert np.isfinite(planes).all()
    assert (np.linalg.norm(planes[1:4], axis=0) <= planes[0]).all()


def test_a_polar_screen_and_a_rolled_one_have_the_same_flux():
    camera = SCREEN | {"plane_width": 30}
    plain, polar, rolled = (
        stokes.image(camera | each, RIAF, 48).sum(axis=(1, 2)) for each in ({}, {"projection": "polar"}, {"roll": 30})
    )
    linear = (plain[1] + 1j * plain[2]) * np.exp(2j * np.radians(30))
    assert polar == pytest.approx(plain, abs=0.01 * plain[0])
    assert rolled == pytest.approx([plain[0], linear.real, linear.imag, plain[3]], abs=0.01 * plain[0])


def test_a_picture_is_the_map_in_units_of_white(engine):
    tracer = RIAF | stokes.M87 | engine | {"riaf_density": 3e5}
    light = launch.light_map(SCREEN, tracer | {"samples": 1, "flow_white": 2e10, "exposure": 1}, 10, 10)
    pixel = (24 / 10 * 6.5e9 * 1.476625e5 / (16.8e6 * 3.0856776e18)) ** 2
    white = 2 * 1.380649e-16 * 2e10 * (230e9 / 2.99792458e10) ** 2 * pixel * 1e23
    assert light["picture"][..., 1] * white / 2 == pytest.approx(stokes.image(SCREEN, tracer, 10)[0], rel=1e-4)
    assert light["shadow"][5, 5] > 0.5 > light["shadow"][0, 0]


def test_the_photon_ring_gets_more_rays(backend):
    tracer = RIAF | {"riaf_density": 3e6, "backend": backend}
    one, usual, many = (
        launch.light_map(SCREEN | {"plane_width": 14}, tracer | {"samples": rays}, 20, 20)["picture"]
        for rays in (1, 0, 64)
    )
    assert np.square(usual - many).sum() < np.square(one - many).sum() / 5


def test_an_open_shutter_smears_a_flare_and_keeps_its_light(backend):
    camera = {"projection": "plane", "plane_width": 24, "inclination": 0, "motion": "none", "time_scale": 1800}
    tracer = FLARE | {"samples": 64, "spot_size": 2, "riaf_thickness": 1, "backend": backend}
    sharp, smeared = (launch.light_map(camera, tracer | {"shutter": angle}, 12, 12)["picture"] for angle in (0, 360))
    assert smeared.sum() == pytest.approx(sharp.sum(), rel=0.05)
    assert smeared.max() < 0.6 * sharp.max()


@pytest.mark.parametrize("tracer", [{"riaf_density": 1e5}, {"riaf_density": 1e9}, {"beam": 30}])
def test_the_colour_scale_suits_the_frame_unless_white_is_set(tracer, backend):
    tracer = RIAF | tracer | {"backend": backend, "quality": "draft"}
    picture = launch.video_frame(SCREEN | {"plane_width": 60}, tracer, 40, 40)
    assert picture[..., 1].max() > 150
    assert (picture[..., 2] > 250).mean() < 0.01
    assert launch.video_frame(SCREEN, tracer | {"flow_white": 1e15}, 8, 8)[..., :3].max() < 2


@pytest.mark.parametrize("view", [{"projection": "equirectangular", "stereo": "top-bottom"}, {"projection": "fisheye"}])
def test_a_camera_can_fall_through_the_horizon(view, backend):
    camera = {"motion": "plunge", "distance": 4, "spin": 0.7, "inclination": 70, "time_scale": 20} | view
    tracer = RIAF | {"slow_light": True, "quality": "draft", "backend": backend}
    output = launch.caps("application/x-geodesic-map", content="light", width=12, height=12)
    assert "WARNING" not in launch.run(*launch.traced(camera, tracer, 6), output, "fakesink")
    assert all(frame["picture"].max() > 0 for frame in launch.light_maps(camera, tracer, 12, 12, 6))


@pytest.mark.parametrize(
    ("camera", "tracer", "words"),
    [
        ({"metric": "johannsen"}, RIAF, "metric=kerr"),
        ({"charge": 0.1}, RIAF, "charge=0"),
        ({}, RIAF | {"integrator": "hamiltonian"}, "integrator=auto"),
        ({}, RIAF | {"precision": "double"}, "precision=single"),
        ({}, RIAF | {"simulation_outer": 1.2}, "simulation-outer=1.2 is not outside the horizon"),
        ({"spin": -0.9}, RIAF | {"spot_brightness": 1}, "spot-orbit=8 is not between"),
        ({}, {"disk": "flow", "planes": "optical-depth"}, "not disk=flow"),
        ({"metric": "johannsen"}, {"limb_darkening": "chandrasekhar", "planes": "stokes-q"}, "metric=kerr"),
    ],
)
def test_impossible_plasmas_are_refused(camera, tracer, words):
    assert words in launch.error_of(
        *launch.traced(SCREEN | camera, tracer), "application/x-geodesic-map,width=8,height=8"
    )


@pytest.mark.parametrize("tracer", [{"polarisation_ticks": 8}, {"limb_darkening": "chandrasekhar"}])
def test_settings_that_a_picture_ignores_are_warned_of(tracer):
    stages = launch.traced({}, tracer | {"quality": "draft", "sky": "none"})
    assert f"{next(iter(tracer)).replace('_', '-')} is ignored" in launch.run(
        *stages, "video/x-raw,width=8,height=8", "fakesink"
    )
