"""gst_geodesic's trace() and render() give what gst-launch-1.0 does, and say what is wrong with a call."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import launch
import numpy as np
import pytest
from photometry import write_png

pytestmark = pytest.mark.filterwarnings("error::gst_geodesic.RenderWarning")

SIZE = {"width": 13, "height": 7}
QUICK = SIZE | {"sky": "grid", "quality": "draft"}


def same(first, second):
    return np.array_equal(first, second, equal_nan=True)


def test_planes_are_the_pipelines(gg):
    camera, tracer = {"spin": 0.9, "projection": "plane", "plane_width": 9}, {"disk_outer": 9, "precision": "double"}
    maps = gg.trace(**SIZE, **camera, **tracer)
    expected = launch.ray_map(camera, tracer, **SIZE)
    assert list(maps) == list(expected)
    assert all(same(maps[name], plane) and maps[name].dtype == np.float64 for name, plane in expected.items())
    assert maps["disk-r"] is maps["DISK_R"] is maps.get("disk-r") is maps["disk_r"]
    assert "sky-phi" in maps and "drift" not in maps
    with pytest.raises(KeyError, match='Did you mean "redshift"'):
        maps["red_shift"]
    assert same(pickle.loads(pickle.dumps(maps))["disk-r"], maps["disk_r"])


def test_light_is_the_pipelines(gg):
    light, expected = (
        gg.trace(**QUICK, content="light"),
        launch.light_map({}, {"sky": "grid", "quality": "draft"}, **SIZE),
    )
    assert same(light["disk.G"], expected["disk"][..., 1]) and same(light["shadow.Y"], expected["shadow"])


@pytest.mark.parametrize(("dtype", "alpha", "format"), [(np.uint8, False, "RGBA"), ("uint16", True, "RGBA64_LE")])
def test_pictures_are_the_pipelines(gg, dtype, alpha, format):
    camera, tracer = {"spin": 0.9, "stereo": "side-by-side", "turn_rate": 400}, {"sky": "grid", "shutter": 180}
    picture = gg.render(width=14, height=7, dtype=dtype, alpha=alpha, framerate=24, **camera, **tracer)
    expected = launch.video_frame(camera, tracer, 14, 7, format, framerate="24/1")
    assert picture.dtype == dtype and picture.flags.c_contiguous and picture.flags.writeable
    assert same(picture, expected[..., : 3 + alpha])


def test_frames_of_a_motion_are_a_sweep_of_first_frame(gg):
    camera = {"motion": "plunge", "duration": 0.1}
    film = launch.video_frames(camera, {"sky": "grid", "quality": "draft"}, **SIZE, frames=3)
    assert same(gg.render(**QUICK, **camera, first_frame=[2, 0, 1]), np.array(film)[[2, 0, 1], ..., :3])


@pytest.mark.parametrize("batch", [None, 1, 2])
def test_each_row_of_a_sweep_is_its_own_call(gg, tmp_path, batch):
    write_png(sky := tmp_path / 'a "sky" ! é.png', np.random.default_rng(0).integers(0, 256, (8, 16, 3)))
    columns = {
        "spin": np.linspace(-0.9, 0.9, 5, dtype=np.float32),
        "projection": np.array(["perspective", "fisheye", "plane", "plane", "equirectangular"]),
        "disk_surface": ("gas", "marked", "gas", "marked", "gas"),
        "disk_outer": range(12, 17),
        "seed": np.arange(5.0),
        "dither": np.arange(5) % 2 == 0,
        "sky_location": [None, sky, str(sky), None, bytes(sky)],
        "precision": ["single", "single", "double", "double", "single"],
        "exposure": [Fraction(1, 2), np.array(1.0), np.int8(-1), None, 0],
    }
    pictures = gg.render(**QUICK, **columns, batch=batch)
    assert pictures.shape == (5, 7, 13, 3)
    for row, picture in enumerate(pictures):
        assert same(picture, gg.render(**QUICK, **{keyword: each[row] for keyword, each in columns.items()})), row
    assert not same(
        pictures[1], gg.render(**QUICK, **{k: each[1] for k, each in columns.items() if k != "sky_location"})
    )


def test_a_list_of_planes_is_one_value_and_one_row_keeps_its_axis(gg):
    maps = gg.trace(width=np.int64(8), height=4, planes=["redshift", "hit", "disk_r"], spin=[0.1])
    assert {name: plane.shape for name, plane in maps.items()} == dict.fromkeys(
        ["hit", "disk_r", "redshift"], (1, 4, 8)
    )
    assert list(gg.trace(**SIZE, planes="hit+sky-phi")) == ["hit", "sky_phi"]


def test_rows_may_differ_in_their_planes_and_precision(gg):
    maps = gg.trace(**SIZE, planes=[["hit"], ["redshift"], ["hit"]], precision=["single", "single", "double"])
    assert np.isnan(maps["hit"][1]).all() and np.isnan(maps["redshift"][[0, 2]]).all()
    assert same(maps["redshift"][1], gg.trace(**SIZE)["redshift"])
    assert maps["hit"].dtype == np.float64 and same(maps["hit"][0], gg.trace(**SIZE)["hit"])


def test_keywords_go_over_a_preset(gg):
    expected = gg.render(
        **SIZE, sky="none", disk_surface="marked", beaming=0, bloom=0, auto_exposure=0, tone_map="filmic"
    )
    assert same(gg.render(**SIZE, sky="none", preset="teaching"), expected)


def test_every_parameter_takes_its_default_and_comes_from_the_plugin(gg):
    assert (gg.parameters()["disk_outer"].unit, gg.parameters()["spin"].maximum) == ("M", 1)
    defaults = {keyword: each.default for keyword, each in gg.parameters().items()}
    assert same(gg.trace(**SIZE, **defaults)["redshift"], gg.trace(**SIZE)["redshift"])


class Quantity(float):
    def __float__(self):
        raise TypeError("only dimensionless quantities can be converted")


@pytest.mark.parametrize(
    ("keywords", "parameter", "row", "words"),
    [
        ({"spin": [0, 1.5]}, "spin", 1, "Row 1: spin cannot be 1.5. It takes a number from -1 to 1 (M)."),
        ({"disk_outer": np.array([9, 9, np.nan])}, "disk_outer", 2, "cannot be nan"),
        ({"inclination": Quantity(1)}, "inclination", None, "(degrees)"),
        ({"spin": np.zeros((2, 2))}, "spin", 0, "takes a number"),
        ({"spin": 0.5j}, "spin", None, "takes a number"),
        ({"seed": 1.5}, "seed", None, "a whole number"),
        ({"dither": "no"}, "dither", None, "True or False"),
        ({"disk": ["thin", "thin ! fakesink"]}, "disk", 1, "one of: thin, thick"),
        ({"planes": ["hit", "red"]}, "planes", None, "any of: hit, "),
        ({"planes": []}, "planes", None, "any of: hit, "),
        ({"spin": [0, 1], "roll": [1, 2, 3]}, "roll", None, "spin has 2 values and roll 3"),
        ({"spin": []}, "spin", None, "empty"),
        ({"width": [8, 16]}, "width", None, "a whole number from 1 to 16384"),
        ({"framerate": 0}, "framerate", None, "cannot be 0"),
        ({"dtype": float}, "dtype", None, "uint8"),
        ({"preset": "physcal"}, "preset", None, "physical"),
        ({"sky_location": 7}, "sky_location", None, "a path"),
        # From here on it is the plugin that refuses.
        ({"spin": 0.9, "charge": [0, 0.1, 0.9]}, "charge", 2, "Row 2 (charge=0.9): spin=0.9 and charge=0.9 leave no"),
        ({"disk_inner": [6] * 9 + [1, 6], "batch": 4}, "disk_inner", 9, "disk_inner=1 is not outside the photon"),
        ({"disk_inner": [1, 6]}, "disk_inner", 0, "photon orbit"),
        ({"disk": "thick", "precision": ["single", "double"]}, "precision", 1, "needs precision=single"),
        ({"first_frame": [0, 99], "duration": 1}, "first_frame", 1, "there are 30 frames"),
        ({"sky_location": [None, "/none/sky-yaw.png"]}, "sky_location", 1, '"/none/sky-yaw.png": No such file'),
    ],
)
def test_an_error_names_its_keyword_and_row(gg, keywords, parameter, row, words):
    with pytest.raises(ValueError) as raised:
        gg.render(**QUICK | keywords)
    error = pickle.loads(pickle.dumps(raised.value))  # as from a pool of processes
    assert isinstance(error, gg.ParameterError) and (error.parameter, error.row) == (parameter, row)
    assert parameter in str(error) and words in str(error)


def test_an_unknown_keyword_is_refused(gg):
    with pytest.raises(TypeError, match=r'no keyword "disk_outter"\. Did you mean "disk_outer"'):
        gg.trace(disk_outter=5)


def test_the_plugins_warnings_are_pythons(gg):
    with pytest.warns(gg.RenderWarning, match="spot_brightness is ignored") as caught:
        gg.trace(**SIZE, disk="none", spot_brightness=[1, 2])
    assert [each.filename for each in caught] == [__file__]


def test_a_warning_of_one_frame_names_its_row(gg):
    # Rays that start along a throat's wall wind round it for ever.
    throat = {"metric": "ellis", "disk": "none", "integrator": "hamiltonian", "yaw": 90, "fov": 1e-6}
    with pytest.warns(gg.RenderWarning, match=r"^Row 1 \(distance=0.0\): \d+ rays of the frame ran out of steps"):
        gg.trace(width=1, height=1, **throat, distance=[5, 0, 5])


def test_the_progress_bar_counts_rows(gg, capsys):
    gg.trace(**SIZE, spin=[0, 0.1, 0.2], progress=False)
    gg.trace(**SIZE)
    assert capsys.readouterr() == ("", "")
    gg.trace(**SIZE, spin=[0, 0.1, 0.2], progress=True)
    assert "3/3" in capsys.readouterr().err


def test_threads_may_call_at_once(gg):
    def redshifts(spin):
        return gg.trace(**SIZE, spin=spin, disk_outer=[10, 20, 30])["redshift"]

    spins = np.linspace(0, 0.9, 8)
    with ThreadPoolExecutor(4) as pool:
        assert same(list(pool.map(redshifts, spins)), list(map(redshifts, spins)))


def test_numpy_reads_what_dlpack_lends(gg):
    """From system memory, where another library can check the layout of the capsule."""
    from gst_geodesic.pipeline import PLAYING, Pipeline

    caps = launch.caps("video/x-raw", format="RGBA", **SIZE)
    with Pipeline(
        f"geodesiccamsrc num-buffers=1 ! geodesictrace sky=grid quality=draft ! {caps} ! appsink name=a"
    ) as run:
        run.set_state(PLAYING)
        lent = np.from_dlpack(gg.DeviceArray(run.pull(run.element("a")), 3))
    assert same(lent, gg.render(**QUICK))
