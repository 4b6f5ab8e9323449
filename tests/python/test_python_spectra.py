"""Line profiles, spectra and fluxes, against other codes and closed forms."""

import launch
import numpy as np
import pytest
from scipy import constants

pytestmark = pytest.mark.filterwarnings("error::gst_geodesic.RenderWarning")

LINES, CONTINUUM = (
    np.genfromtxt(launch.ROOT / f"tests/reference/tables/{name}.csv", delimiter=",", names=True)
    for name in ("lines", "continuum")
)
EDGES = np.linspace(0, 1.5, 1501)
CENTRES = (EDGES[1:] + EDGES[:-1]) / 2
M87 = {"preset": "m87", "spin": 0.94, "inclination": 163, "size": 32}


def test_line_profiles_are_rellines(gg, record_property):
    models = {"spin": LINES["spin"], "inclination": LINES["inclination"]}
    photons = gg.line_profile(EDGES, **models, disk_outer=400, emissivity_index=3, max_order=0, size=128)
    assert photons.sum(axis=1) == pytest.approx(1)
    assert photons @ CENTRES == pytest.approx(LINES["mean_g"], abs=0.002)
    for percent in 5, 25, 50, 75, 95:
        found = [np.interp(percent / 100, np.cumsum(line), EDGES[1:]) for line in photons]
        assert found == pytest.approx(LINES[f"q{percent:02}"], abs=0.005)
    record_property("worst mean", np.abs(photons @ CENTRES - LINES["mean_g"]).max())


def test_emissivity_weighs_the_rings_of_a_face_on_disk(gg):
    """Far out g is sqrt(1 - 3/r), and a ring's light is bent by about 1 M."""
    indices, radii = np.array([0, 2, 4]), np.geomspace(100, 1000, 2000)
    edges = np.linspace(0.98, 1, 2001)
    disk = {"spin": 0, "inclination": 0, "disk_inner": 100, "disk_outer": 1000}
    photons = gg.line_profile(edges, **disk, emissivity_index=indices, max_order=0, size=64)
    g = np.sqrt(1 - 3 / radii)
    weights = g**3 * (radii + 1) * radii ** (1.0 - indices[:, None])
    expected = weights @ (1 - g) / weights.sum(axis=1)
    assert photons @ (1 - (edges[1:] + edges[:-1]) / 2) == pytest.approx(expected, rel=0.01)


def test_every_image_counts_unless_max_order_says(gg):
    scene = {"spin": 0, "inclination": 80, "disk_outer": 10}
    direct, whole = gg.line_profile(EDGES[::100], **scene, max_order=[0, None], size=128)
    maps = gg.trace(**scene, projection="plane", plane_width=26, width=200, height=200)
    seen = maps["hit"] == 2
    g, radius = maps["redshift"][seen], maps["disk_r"][seen]
    expected = np.histogram(g, EDGES[::100], weights=g**3 / radius**3)[0]
    assert whole == pytest.approx(expected / expected.sum(), abs=0.006)
    assert np.abs(whole - direct).max() > 0.02


def test_spectra_are_kgeos(gg, record_property):
    table = CONTINUUM.reshape(2, 4)
    hertz = table["keV"][0] * 1e3 * constants.eV / constants.h
    disk = {"mass": 10, "accretion_rate": 1e18, "source_distance": 1e4, "colour_correction": 1.7, "disk_outer": 5000}
    found = gg.spectrum(hertz, spin=table["spin"][:, 0], inclination=table["inclination"][:, 0], **disk, size=64)
    assert found == pytest.approx(table["Jy"], rel=0.005)
    record_property("worst share", np.abs(found / table["Jy"] - 1).max())


def test_flux_is_the_sum_of_one_wide_frame_and_warns_of_a_narrow_one(gg):
    whole = gg.trace(disk="flow", projection="plane", plane_width=100, width=128, height=128)["intensity"].sum()
    assert gg.flux(disk="flow", size=32) == pytest.approx(whole, rel=0.01)
    with pytest.warns(gg.RenderWarning, match=r"Row 1 .* raise plane_width"):
        assert gg.flux(disk="flow", size=32, plane_width=[100, 20])[1] < 0.9 * whole


def test_the_scale_of_a_thin_flow_goes_as_its_flux(gg):
    expected = 2e-18 * 0.5 / gg.flux(**M87, flow_emissivity=2e-18)
    assert gg.scale_for_flux(0.5, "flow_emissivity", **M87) == pytest.approx(expected, rel=2e-4, abs=0)


@pytest.mark.parametrize("keyword", ["flow_emissivity", "source_distance"])
def test_a_scale_gives_its_flux_through_absorption(gg, keyword):
    found = gg.scale_for_flux([0.05, 1], keyword, **M87, flow_absorption=3e3)
    assert gg.flux(**M87, flow_absorption=3e3, **{keyword: found}) == pytest.approx([0.05, 1], rel=1e-4)


def test_a_mass_unit_gives_its_flux(gg, tmp_path):
    files = pytest.importorskip("snapshot_files")
    scene = {"simulation_location": files.write(tmp_path / "a.h5", files.iharm()), "spin": files.SPIN, "size": 8}
    scene |= {"mass": 6.5e9, "source_distance": 1.68e7, "simulation_outer": 7}
    found = gg.mass_unit_for_flux([0.5, 0.1], **scene, r_high=[1, 20])
    assert gg.flux(**scene, disk="grmhd", mass_unit=found, r_high=[1, 20]) == pytest.approx([0.5, 0.1], rel=1e-4)


def test_stokes_fluxes_are_the_sums_of_their_planes(gg):
    scene = {"inclination": 70, "limb_darkening": "chandrasekhar", "roll": [0, 45]}
    planes = ["intensity", "stokes_q", "stokes_u", "stokes_v"]
    maps = gg.trace(**scene, projection="polar", plane_width=50, width=64, height=256, planes=planes)
    expected = np.transpose([maps[name].sum(axis=(1, 2)) for name in planes])
    assert gg.stokes_fluxes(**scene) == pytest.approx(expected, rel=0.03, abs=2e-4 * expected.max())
    assert abs(expected[1, 2]) == pytest.approx(abs(expected[0, 1]), rel=0.02) and expected[0, 1] < 0


@pytest.mark.parametrize(
    ("function", "arguments", "keywords", "parameter", "row"),
    [
        ("line_profile", [[1, 0.5]], {}, "edges", None),
        ("line_profile", [100], {}, "edges", None),
        ("line_profile", [[4, 5, 7]], {}, "edges", None),
        ("line_profile", [EDGES], {"disk": ["thin", "none"]}, "edges", 1),
        ("line_profile", [EDGES], {"projection": "fisheye"}, "projection", None),
        ("line_profile", [EDGES], {"max_order": [0, -1]}, "max_order", 1),
        ("line_profile", [EDGES], {"disk_inner": [6, 6, 1]}, "disk_inner", 2),
        ("line_profile", [EDGES], {"size": 30}, "size", None),
        ("line_profile", [EDGES], {"crossing": 0}, "crossing", None),
        ("mass_unit_for_flux", [1], {"disk": "riaf"}, "disk", None),
        ("mass_unit_for_flux", [1], {"simulation_location": "gone.h5"}, "simulation_location", None),
        ("spectrum", [[1e9, 1]], {}, "frequency", None),
        ("spectrum", [1e9], {}, "frequencies", None),
        ("flux", [], {"disk": "thick"}, "disk", None),
        ("scale_for_flux", [1, "spin"], {}, "keyword", None),
        ("scale_for_flux", [-1, "mass"], {}, "flux", None),
        ("scale_for_flux", [1, "flow_absorption"], {"disk": "flow"}, "flow_absorption", None),
        ("scale_for_flux", [[0.1, 1e30], "flow_emissivity"], M87 | {"flow_absorption": 3e3}, "flow_emissivity", 1),
    ],
)
def test_an_error_names_its_argument_and_row(gg, function, arguments, keywords, parameter, row):
    with pytest.raises(gg.ParameterError, match=parameter) as raised:
        getattr(gg, function)(*arguments, **keywords | {"size": keywords.get("size", 8)})
    assert (raised.value.parameter, raised.value.row) == (parameter, row)
