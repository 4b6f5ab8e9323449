"""What users are told about metric files and the binary. tests/unit/test_formulas.c has the syntax."""

import general
import keyed
import launch
import numpy as np
import pytest
from general import from_file, shipped

FLAT = "[metric]\ncoordinates = cartesian\n[components]\ntt = -1\nxx = 1\nyy = 1\nzz = 1\n"
SMALL = launch.caps("application/x-geodesic-map", content="rays", width=8, height=8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FLAT.replace("xx = 1", "xx = 1 + M/x"), 'metric.ini: line 5, column 10: unknown name "M"'),
        (FLAT.replace("tt = -1", "tt = 1"), "g_tt is 1, not -1. The signature must be -+++"),
        (
            FLAT.replace("tt = -1", "tt = -1 + (x^2 + y^2)/1e6"),
            "not flat far away, so it has no sky: at r = 1000000000",
        ),
        (
            FLAT.replace("zz = 1", "zz = 1 - 9000/(1 + x^2 + y^2 + z^2)"),
            "distance=40 inclination=83 azimuth=0 and t = 0",
        ),
        (FLAT + "#" * 70000, "larger than the limit of 64"),
        ("", "lacks coordinates"),
    ],
    ids=["name", "signature", "flatness", "place", "size", "empty"],
)
def test_a_bad_file_is_named_with_the_line_or_the_place(text, message, tmp_path):
    assert message in launch.error_of(launch.element("geodesiccamsrc", from_file(tmp_path, text)))


@pytest.mark.parametrize(
    ("camera", "tracer", "message"),
    [
        ({"metric": "file"}, {}, "needs metric-location"),
        ({"metric_location": "hayward"}, {}, "need metric=file"),
        (shipped("haywood"), {}, "come with the plugin are alcubierre, hayward,"),
        (shipped("hayward", L=1), {}, 'no parameter "L"; it has l'),
        (shipped("hayward", l="0,5"), {}, "a decimal point"),
        (shipped("hayward") | {"spin": 0.9}, {}, "spin=0.9 has no meaning in metric=file"),
        (shipped("hayward") | {"distance": 1.3}, {}, "as inside a horizon"),
        (shipped("hayward"), {"disk": "thick"}, "disk=thick is not possible with metric=file"),
        (shipped("hayward"), {"disk_inner": 2}, "not outside the photon orbit"),
        (shipped("hayward"), {"crossing": 1}, "crossing=1 is not possible"),
        ({"separation": 12}, {}, "separation=12 has no meaning in metric=kerr"),
        ({"metric": "binary", "inspiral": True, "separation": 4.5}, {}, "needs at least 5 M"),
        ({"metric": "binary", "primary_spin_x": 0.8, "primary_spin_z": 0.8}, {}, "over 1 there is no horizon"),
        ({"metric": "binary"}, {"disk_inner": 8}, "among the holes"),
    ],
)
def test_bad_settings_are_refused(camera, tracer, message):
    assert message in launch.error_of(*launch.traced(camera, tracer), SMALL)


@pytest.mark.parametrize(
    ("camera", "message"),
    [
        (shipped("alcubierre"), "no circular orbits for it: it changes with time"),
        (shipped("tilted-kerr"), "not symmetric about the z axis"),
        (shipped("majumdar-papapetrou", x1=0, y1=0, x2=0, y2=0), "not symmetric about the equatorial plane"),
        (shipped("simpson-visser", a=3), "a file has only one side"),
    ],
)
def test_what_is_left_out_is_said(camera, message):
    assert message in launch.run(*launch.traced(camera), SMALL, "fakesink")


def test_a_keyframe_column_for_no_parameter_is_refused():
    assert 'unknown name "b"' in keyed.error("time,l,b\n0,1,1\n", **shipped("hayward"))


def test_a_camera_that_has_lost_its_metric_is_refused(tmp_path):
    (tmp_path / "camera").write_bytes(
        launch.output_of(launch.element("geodesiccamsrc", metric="binary", num_buffers=1))
    )
    source = launch.element("filesrc", location=tmp_path / "camera"), "application/x-geodesic-camera,framerate=1/1"
    assert "lacks the GeodesicMetricMeta" in launch.error_of(*source, "geodesictrace", SMALL)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding, tmp_path):
    clean = launch.ray_map(from_file(tmp_path, general.KERR), None, 8, 8)
    text = general.KERR.replace("\n", " \r\n").replace(" - ", " \u2212 ").replace(" = ", "\t=\u00a0").rstrip()
    text = text.replace("spherical", '"Spherical"').replace("coordinates", "Coordinates")
    saved = launch.ray_map(from_file(tmp_path, text.encode(encoding)), None, 8, 8)
    assert np.array_equal(clean["redshift"], saved["redshift"], equal_nan=True)
