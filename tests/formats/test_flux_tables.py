"""The sums in geodesiccsvenc's rows and in FITS headers, wherever they are made."""

import csv
import io
import math
import re

import launch
import numpy as np
import pytest
import written
from named_planes import one_map

CAMERA = {"spin": 0.9, "inclination": 60, "projection": "plane", "plane-width": 30}
POLARISED = {"limb-darkening": "chandrasekhar", "disk-outer": 12}
STOKES = "intensity+stokes-q+stokes-u+stokes-v"


def stages(tracer, width=70, height=45, frames=1, camera=CAMERA):
    return *launch.traced(camera, tracer, frames), f"application/x-geodesic-map,width={width},height={height}"


def rows_of(*pipeline):
    return list(csv.DictReader(io.StringIO(launch.output_of(*pipeline, "geodesiccsvenc").decode())))


@pytest.mark.parametrize("precision", ["single", "double"])
def test_a_row_has_the_exact_sums_of_each_stokes_plane(precision, backend):
    tracer = POLARISED | {"backend": backend, "precision": precision}
    planes = one_map(STOKES, CAMERA, tracer, 70, 45)
    (row,) = rows_of(*stages(tracer | {"planes": STOKES}))
    assert list(row)[2:7] == ["flux", "stokes-q", "stokes-u", "stokes-v", "centroid-alpha"]
    flux, light = float(row["flux"]), planes["intensity"]
    for name, plane in planes.items():
        assert float(row.get(name, flux)) == pytest.approx(math.fsum(plane.ravel()), rel=0, abs=1e-15 * flux)
    assert float(row["stokes-q"]) < -0.003 * flux
    alpha, beta = np.meshgrid((np.arange(70) - 34.5) * 30 / 70, (22 - np.arange(45)) * 30 / 70)
    centroid = [float(row["centroid-alpha"]), float(row["centroid-beta"])]
    assert centroid == pytest.approx([(light * alpha).sum() / flux, (light * beta).sum() / flux], abs=1e-13)
    assert float(row["edge"]) == max(light[[0, -1]].max(), light[:, [0, -1]].max()) / light.max()


def test_a_row_has_no_stokes_columns_unless_the_map_has_their_planes():
    (row,) = rows_of(*stages(POLARISED, 8, 8))
    assert list(row)[2:4] == ["flux", "centroid-alpha"] and "stokes-q" not in row


@pytest.mark.parametrize("precision", ["single", "double"])
def test_rows_are_the_same_in_any_batch_and_behind_a_tee(precision, backend, tmp_path):
    """Behind a tee whose other branch wants the pixels, the host makes the sums."""
    camera, tracer = CAMERA | {"motion": "turntable"}, {"backend": backend, "precision": precision, "disk": "flow"}
    alone = rows_of(*stages(tracer | {"batch": 3}, 40, 9, 7, camera))
    branch = ["tee", "name=both", "!", "queue", "!", *launch.element("filesink", location=tmp_path / "maps"), "both."]
    assert rows_of(*stages(tracer, 40, 9, 7, camera), branch, "queue") == alone
    light = np.fromfile(tmp_path / "maps", "f8" if precision == "double" else "f4").reshape(7, 9, -1)[:, 8]
    assert [float(row["flux"]) for row in alone] == pytest.approx(light.sum(axis=1, dtype=float), rel=1e-14)


def test_only_sums_leave_the_gpu(cuda):
    tracer = {"backend": "cuda", "disk": "flow", "planes": "intensity", "batch": 4, "post-stats": True}
    printed = launch.run(*stages(tracer, 256, 256, 4), "queue", "geodesiccsvenc", "fakesink", options=["-m"])
    (downloaded,) = re.findall(r"bytes-from-device=\(guint64\)(\d+)", printed)
    assert 0 < int(downloaded) < 1000


def test_an_element_on_the_way_to_the_table_still_sees_the_pixels(backend):
    def dump(*end):
        printed = launch.run(*stages({"backend": backend, "disk": "flow"}, 4, 4, 3), ["identity", "dump=true"], *end)
        return re.findall(r"^[0-9a-f]{8} \(0x[0-9a-f]+\): (.{47})", printed, re.MULTILINE)

    assert dump("geodesiccsvenc", "fakesink") == dump("fakesink") != []


@pytest.mark.parametrize("number", ["0.0001", "1e-05", "-12.5", "0.1234", "0.12345", "100", "-0", "999999999.9999"])
def test_a_setting_is_written_as_its_shortest_decimal(number):
    assert rows_of(*stages({"sky-yaw": number}, 1, 1))[0]["sky-yaw"] == number


def test_a_fits_file_has_its_polarisation_where_eht_imaging_looks(tmp_path):
    data = launch.output_of(*stages(POLARISED | {"planes": STOKES + "+hit"}, 24, 16), "geodesicfitsenc")
    file, planes = written.open_fits(data), one_map(STOKES, CAMERA, POLARISED, 24, 16)
    assert [unit.header.get("STOKES") for unit in file] == ["I", None, "I", "Q", "U", "V"]
    for letter in "QUV":
        unit = file[f"STOKES_{letter}"]
        np.testing.assert_array_equal(unit.data[::-1], planes[f"stokes-{letter.lower()}"])
        assert (unit.header["BUNIT"], unit.header["CDELT1"]) == ("Jy/pixel", file[0].header["CDELT1"])
        assert file[0].header[f"FLUX_{letter}"] == pytest.approx(unit.data.sum(dtype=float), rel=1e-12)
    written.assert_verified(data, tmp_path)


def test_a_polar_fits_file_has_angles_and_radii_and_no_place_on_the_sky(tmp_path):
    data = launch.output_of(*stages({}, 8, 5, camera=CAMERA | {"projection": "polar"}), "geodesicfitsenc")
    header = written.open_fits(data)[0].header
    first = [header[f"CRVAL{i}"] + (1 - header[f"CRPIX{i}"]) * header[f"CDELT{i}"] for i in (1, 2)]
    assert (header["CTYPE1"], header["CTYPE2"]) == ("ANGLE", "ASINH_R")
    assert first == pytest.approx([22.5, np.arcsinh(15) / 10])
    written.assert_verified(data, tmp_path)
    assert written.made_again(header["PIPELINE"], tmp_path) == data
