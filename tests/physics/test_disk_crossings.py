"""A transparent disk: each crossing of the equatorial plane, down to the horizon."""

import launch
import numpy as np
import pytest
from named_planes import maps, one_map
from reference import TABLE_FOLDER, wrapped
from scipy import optimize

TABLE = np.genfromtxt(TABLE_FOLDER / "crossings.csv", delimiter=",", names=True)
AT_CROSSING = "disk-r+disk-phi+redshift+radial-sign+emission-cosine+lag"
HAMILTONIAN = {"integrator": "hamiltonian"}
SCREEN = {"projection": "plane", "plane-width": 16}


def screen_places(width, side):
    steps = (np.arange(side) + 0.5 - side / 2) * width / side
    return np.meshgrid(steps, -steps)


@pytest.mark.parametrize("integrator", ["auto", "hamiltonian"])
@pytest.mark.parametrize("precision", ["single", "double"])
def test_crossings_are_kgeos_and_aarts(integrator, precision, backend, tmp_path, record_property):
    """Each of the table's pixels is the right-hand one of a frame of two, which is rolled and scaled to reach it."""
    alpha, beta = (TABLE["column"] - 191.5) / 24, (191.5 - TABLE["row"]) / 24
    rows = np.c_[4 * np.hypot(alpha, beta), -np.degrees(np.arctan2(beta, alpha))]
    for crossing in range(3):
        chosen = TABLE["crossing"] == crossing
        np.savetxt(tmp_path / "rows.csv", rows[chosen], delimiter=",", header="plane-width,roll", comments="")
        parser = launch.element("geodesiccamparse", spin=0.94, inclination=17, projection="plane", frame_per_row=True)
        tracer = {"backend": backend, "integrator": integrator, "precision": precision, "crossing": crossing}
        camera = [launch.element("filesrc", location=tmp_path / "rows.csv"), parser]
        frames = maps(AT_CROSSING + "+crossings", camera, tracer, 2, 1, chosen.sum())
        found, table = {name: np.array([each[name][0, 1] for each in frames]) for name in frames[0]}, TABLE[chosen]
        # AART starts at 10,000 M with the same constants, which moves its crossing on by 1e-4 of Mino time.
        table["lag"] -= table["disk_r"] ** 2 * 1e-4 * (table["radial_sign"] < 0)
        record_property(f"radius {crossing}", np.abs(found["disk-r"] / table["disk_r"] - 1).max())
        record_property(f"azimuth {crossing}", np.abs(wrapped(found["disk-phi"] - table["disk_phi"])).max())
        record_property(f"lag {crossing}", np.abs(found["lag"] - table["lag"]).max())
        assert found["disk-r"] == pytest.approx(table["disk_r"], rel=1e-4)
        assert wrapped(found["disk-phi"] - table["disk_phi"]) == pytest.approx(0, abs=2e-3)
        assert found["lag"] == pytest.approx(table["lag"], abs=0.01)
        assert (found["radial-sign"] == table["radial_sign"]).all()
        assert (found["crossings"] > crossing).all()


def inverse_metric(r, spin=0.0, charge=0.0, epsilon3=0.0, alpha13=0.0, alpha52=0.0, **_):
    """g^tt, g^tphi, g^phiphi, g^rr and g^thetatheta in the plane: Johannsen's (2013) form, with a charge."""
    delta, sigma = r * r - 2 * r + spin**2 + charge**2, r * r + epsilon3 / r
    ring = (r * r + spin**2) * (1 + alpha13 / r**3)
    terms = spin**2 - ring**2 / delta, spin - spin * ring / delta, 1 - spin**2 / delta, delta * (1 + alpha52 / r**2), 1
    return np.array([each / sigma for each in terms])


def circular_orbit(r, hole):
    tt, tphi, phiphi = inverse_metric(r + 1e-30j, **hole)[:3].imag * 1e30
    ratio = max(np.roots([phiphi, -2 * tphi, tt]), key=lambda each: each.real if 0 < each.real < r + 4 else -1).real
    tt, tphi, phiphi = inverse_metric(r, **hole)[:3]
    energy = (2 * tphi * ratio - tt - phiphi * ratio**2) ** -0.5
    return energy, energy * ratio


def seen_from_the_gas(r, sign, momentum, p_theta, hole, isco):
    """g, and the cosine, of a photon of unit energy."""
    tt, tphi, phiphi, rr, thetatheta = inverse_metric(r, **hole)
    energy, gas_momentum = circular_orbit(max(r, isco), hole)

    def product(e1, l1, e2, l2):
        return tt * e1 * e2 - tphi * (e1 * l2 + e2 * l1) + phiphi * l1 * l2

    u_r = -np.sqrt(max(-1 - product(energy, gas_momentum, energy, gas_momentum), 0) / rr) * (r < isco)
    p_r = sign * np.sqrt(max(-product(1, momentum, 1, momentum) - thetatheta * p_theta**2, 0) / rr)
    emitted = -product(1, momentum, energy, gas_momentum) - rr * p_r * u_r
    return 1 / emitted, np.sqrt(thetatheta) * p_theta / emitted


@pytest.mark.parametrize(
    ("hole", "tracer", "bounds"),
    [
        ({"spin": 0}, {}, (4, 8)),
        ({"spin": -0.7, "charge": 0.4}, {}, (6, 10)),
        ({"spin": 0.8}, HAMILTONIAN, (2.2, 5)),
        ({"spin": 0.5, "metric": "johannsen", "epsilon3": 2, "alpha13": 1, "alpha52": 1}, {}, (3.6, 7)),
    ],
)
@pytest.mark.parametrize("crossing", [0, 1])
def test_gas_circles_outside_the_isco_and_plunges_inside(hole, tracer, bounds, crossing, backend):
    tracer = tracer | {"backend": backend, "crossing": crossing, "precision": "double"}
    rays = one_map(AT_CROSSING, hole | SCREEN | {"inclination": 60, "plane-width": 20}, tracer, 24, 24)
    isco = optimize.minimize_scalar(lambda r: circular_orbit(r, hole)[0], bounds=bounds, options={"xatol": 1e-7}).x
    alpha, beta = screen_places(20, 24)
    momentum, carter = -alpha * np.sin(np.radians(60)), beta**2 + (alpha**2 - hole["spin"] ** 2) / 4
    seen = np.isfinite(rays["disk-r"])
    assert (rays["disk-r"][seen] < isco).sum() > 10 < (rays["disk-r"][seen] > isco).sum()
    given = rays["disk-r"][seen], rays["radial-sign"][seen], momentum[seen], np.sqrt(carter[seen])
    expected = np.array([seen_from_the_gas(*each, hole, isco) for each in zip(*given, strict=True)])
    assert rays["redshift"][seen] == pytest.approx(expected[:, 0], abs=3e-6)
    assert rays["emission-cosine"][seen] == pytest.approx(expected[:, 1], abs=3e-6)
    assert all(np.isnan(plane[~seen]).all() for plane in rays.values())


@pytest.mark.parametrize(
    "camera",
    [
        SCREEN | {"spin": 0.99, "inclination": 80},
        {"spin": 0.6, "charge": 0.5, "distance": 12, "inclination": 120, "fov": 80},
        {"spin": 0.9, "distance": 3, "inclination": 50, "projection": "equirectangular"},
    ],
)
@pytest.mark.parametrize("crossing", [0, 1])
def test_both_integrators_find_the_same_crossings(camera, crossing, backend):
    planes, tracer = AT_CROSSING + "+hit+order+crossings", {"backend": backend, "crossing": crossing}
    series, steps = (one_map(planes, camera, tracer | more, 24, 24) for more in ({}, HAMILTONIAN))
    seen = series["hit"] == launch.DISK
    assert (seen == (series["crossings"] > crossing)).all() and seen.sum() > 20
    assert (series["order"][seen] == crossing).all()
    assert wrapped(steps.pop("disk-phi") - series.pop("disk-phi"))[seen] == pytest.approx(0, abs=1e-4)
    for name, plane in series.items():
        np.testing.assert_allclose(steps[name], plane, rtol=1e-4, atol=1e-4, err_msg=name)


@pytest.mark.parametrize("tracer", [{}, HAMILTONIAN, {"disk": "flow"}])
def test_crossings_count_the_half_turns_of_schwarzschilds_rays(tracer, backend):
    """Seen from the axis, a ray crosses the plane whenever it has swept 90 degrees and some half turns."""
    camera = {"spin": 0, "inclination": 0, "projection": "polar", "plane-width": 14}
    rays = one_map("hit+crossings", camera, tracer | {"backend": backend}, 1, 600)
    # Gralla, Holz & Wald (2019), equation 6.
    impact = np.sinh((1 - (np.arange(600) + 0.5) / 600) * np.arcsinh(7))
    counts, clear = rays["crossings"][:, 0], np.abs(impact[:, None] - [2.85, 5.02, 5.19, 5.23, 6.17]).min(1) > 0.01
    expected = (impact > 2.85) * 1 + ((impact > 5.02) & (impact < 6.17)) + ((impact > 5.19) & (impact < 5.23))
    assert (counts[clear] == expected[clear]).all() and counts.max() == 3
    assert ((rays["hit"] == launch.DISK).any()) == ("disk" not in tracer)


@pytest.mark.parametrize("tracer", [{}, HAMILTONIAN, {"precision": "double"}])
@pytest.mark.parametrize("distance", [4, 30])
def test_the_opaque_disk_has_the_planes_of_its_first_crossing(distance, tracer, backend):
    camera, tracer = {"spin": 0.9, "distance": distance, "inclination": 70, "fov": 100}, tracer | {"backend": backend}
    opaque = one_map(AT_CROSSING + "+hit+order+delay", camera, tracer, 32, 18)
    direct = (opaque["hit"] == launch.DISK) & (opaque["order"] == 0)
    first = one_map(AT_CROSSING, camera, {"backend": backend, "crossing": 0}, 32, 18)
    assert direct.sum() > 20
    for name, plane in first.items():
        assert opaque[name][direct] == pytest.approx(plane[direct], rel=1e-4, abs=2e-4), name
        assert np.isnan(opaque[name][opaque["hit"] != launch.DISK]).all() or name == "redshift"
    np.testing.assert_allclose(opaque["lag"], opaque["delay"] - distance - 2 * np.log(distance), atol=1e-4)


@pytest.mark.parametrize("tracer", [{}, HAMILTONIAN])
def test_a_crossing_shines_only_between_the_disks_edges(tracer, backend):
    camera = SCREEN | {"spin": 0.5, "inclination": 75}
    tracer = tracer | {"backend": backend, "disk-outer": 7, "disk-inner": 5}
    opaque = one_map("order+intensity", camera, tracer, 32, 32)
    for crossing in 0, 1:
        rays = one_map("disk-r+intensity", camera, tracer | {"crossing": crossing}, 32, 32)
        assert ((rays["intensity"] > 0) == ((rays["disk-r"] > 5) & (rays["disk-r"] < 7))).all()
        unhidden = (opaque["order"] == crossing) & (opaque["intensity"] > 0)
        assert unhidden.any() and rays["intensity"][unhidden] == pytest.approx(opaque["intensity"][unhidden], rel=2e-3)


@pytest.mark.parametrize(
    ("camera", "tracer", "words"), [({"metric": "ellis", "spin": 0}, {}, "wormhole"), ({}, {"disk": "flow"}, "flow")]
)
def test_a_crossing_is_refused_without_a_plane_of_gas(camera, tracer, words):
    message = launch.error_of(*launch.traced(camera, tracer | {"crossing": 1}), "application/x-geodesic-map")
    assert "crossing=1" in message and words in message


def test_a_picture_warns_that_it_ignores_crossing():
    stages = *launch.traced({}, {"crossing": 1, "sky": "none", "quality": "draft"}), "video/x-raw,width=8,height=8"
    assert "crossing is ignored" in launch.run(*stages, "fakesink")
