"""Snapshots in each code's layout, the faults that they can have, and folders of them as films."""

import os
import sys

import launch
import numpy as np
import pytest
import snapshot_files as files
from named_planes import maps
from snapshot_files import Grid, write

CAMERA = {"spin": files.SPIN, "inclination": 50, "azimuth": 30, "projection": "plane", "plane-width": 24}
GAS = {
    "disk": "grmhd",
    "mass": 6.5e9,
    "source-distance": 1.68e7,
    "mass-unit": 3e25,
    "r-high": 3,
    "simulation-outer": 12,
}
STOKES = "intensity+stokes-q+stokes-u+stokes-v"
MAP = "application/x-geodesic-map,width=8,height=8"


def images(location, camera=CAMERA, frames=1, **tracer):
    """[frame, Stokes parameter, row, column]"""
    found = maps(STOKES, camera, GAS | {"simulation-location": location} | tracer, 8, 8, frames)
    return np.array([list(each.values()) for each in found])


def assert_alike(found, expected, share=1e-4):
    assert np.abs(expected).max(axis=(0, 2, 3)).min() > 0
    assert (np.abs(found - expected).max(axis=(0, 2, 3)) <= share * np.abs(expected).max(axis=(0, 2, 3))).all()


def refusal(location, camera=CAMERA, how=None, **tracer):
    stages = launch.traced(camera, GAS | {"backend": "cpu", "simulation-location": location} | tracer)
    return launch.error_of(*stages, MAP, **(how or {}))


def shuffled_iharm():
    fields = files.iharm()
    order = [8, 1, 0, 5, 6, 7, 2, 3, 4]
    cells = np.concatenate([fields["prims"], np.ones((*files.CELLS, 1))], axis=-1)
    names = [*["RHO", "UU", "U1", "U2", "U3", "B1", "B2", "B3"], "KTOT"]
    return fields | {"prims": cells[..., order], "header/prim_names": [names[i] for i in order], "header/metric": "MKS"}


@pytest.mark.parametrize(
    ("fields", "share"),
    [
        (shuffled_iharm, 0),
        (lambda: files.iharm(metric="EKS"), 1e-4),
        (files.kharma, 1e-4),
        (lambda: files.kharma(transform="eks", ghosts=2), 1e-4),
        (lambda: files.kharma(has_components_last=True), 1e-4),
        (lambda: files.koral(grid=Grid(phi_start=-np.pi)), 0.01),
        (files.athena, 0.01),
    ],
)
def test_each_layout_gives_the_same_image(fields, share, backend, tmp_path):
    plain = write(tmp_path / "plain.h5", files.iharm())
    other = write(tmp_path / "any name é", fields(), compression="gzip")
    tracer = {"backend": backend, "adiabatic-index": files.GAMMA}
    assert_alike(images(other, **tracer), images(plain, backend=backend), share)


@pytest.mark.parametrize("code", ["kharma", "athena"])
def test_a_coarse_block_fills_the_cells_that_it_covers(code, tmp_path):
    even = files.iharm() | {"prims": files.coarsened(Grid().native(0))}
    if code == "athena":
        names = [name for name in files.koral() if name.startswith("quants")]
        even = files.koral() | dict(zip(names, np.moveaxis(files.coarsened(Grid().spherical(0)), -1, 0), strict=True))
    refined = write(tmp_path / "refined", getattr(files, code)(is_refined=True))
    found = images(refined, **{"adiabatic-index": files.GAMMA})
    assert_alike(found, images(write(tmp_path / "even", even)), 0.02 if code == "athena" else 1e-4)


def test_athenas_missing_header_and_an_unused_location_are_warned_of(tmp_path):
    write(tmp_path / "a.prim.athdf", files.athena())
    write(tmp_path / "a.user.athdf", files.athena() | {"@VariableNames": ["gamma", "pmag"]})  # which is passed over
    tracer = GAS | {"simulation-location": tmp_path}
    assert "adiabatic-index=1.44" in launch.run(*launch.traced(CAMERA, tracer), MAP, "fakesink")
    assert "without disk=grmhd" in launch.run(*launch.traced(CAMERA, tracer | {"disk": "thin"}), MAP, "fakesink")


def with_nan():
    fields = files.iharm()
    fields["prims"][3, 4, 5, 2] = np.nan
    return fields


def without(fields, name):
    return {each: value for each, value in fields.items() if each != name}


def with_input(old, new):
    fields = files.kharma()
    return fields | {"Input@File": fields["Input@File"].replace(old, new)}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (with_nan, "NaN"),
        (lambda: files.iharm() | {"header/geom/mks/a": 0.7}, "spin"),
        (lambda: without(files.iharm(), "prims"), "dataset prims is missing"),
        (lambda: without(files.iharm(), "header/geom/mks/hslope"), "hslope is missing"),
        (lambda: files.iharm() | {"t": np.nan}, "t has a NaN"),
        (lambda: files.iharm() | {"header/gam": "hot"}, "header/gam cannot be read"),
        (lambda: files.iharm() | {"header/n2": 9}, "prims has the shape 16x8x12x8, where the header calls for 16x9"),
        (lambda: files.iharm() | {"header/n2": -1}, "header/n2 has -1"),
        (lambda: files.iharm() | {f"header/n{i}": 4000 for i in (1, 2, 3)}, "4000"),
        (lambda: files.iharm() | {"header/metric": "MKS3"}, "'MKS3'"),
        (lambda: files.koral() | {"header/metric_out": "BL"}, "OUTCOORDS2"),
        (lambda: without(files.koral(), "quants/B2"), "quants/B2 is missing"),
        (lambda: without(files.kharma(), "prims.B"), "prims.B is missing"),
        (lambda: files.kharma() | {"Blocks/loc.lx123": np.zeros((32, 3))}, "do not cover"),
        (lambda: with_input("= mks", "= superexp"), "'superexp'"),
        (lambda: with_input("gamma", "cfl"), "lacks gamma in <GRMHD>"),
        (lambda: files.athena() | {"@Coordinates": "cartesian"}, "'cartesian'"),
        (lambda: files.athena() | {"@VariableNames": ["dens", "Etot"]}, "variable = prim"),
        (lambda: {"image": np.zeros(3)}, "no snapshot of"),
    ],
)
def test_a_faulty_snapshot_is_refused_by_its_cause(fields, words, tmp_path):
    message = refusal(write(tmp_path / "faulty.h5", fields()))
    assert words in message and "faulty.h5" in message


def test_what_is_no_whole_file_is_refused_by_its_cause(tmp_path):
    whole = write(tmp_path / "whole.h5", files.iharm()).read_bytes()
    (tmp_path / "cut.h5").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text").write_text("rho,u\n" * 200)
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe")
    causes = {"cut.h5": "truncated file", "text": "not HDF5", "pipe": "regular", "gone": "No such", "empty": "no snap"}
    for name, words in causes.items():
        message = refusal(tmp_path / name)
        assert words in message and name in message and message.count("simulation-location") == 1
    assert "cut.h5" in refusal(tmp_path)
    assert "needs simulation-location" in launch.error_of(*launch.traced(CAMERA, GAS), MAP)


@launch.needs_memory_cap
def test_a_snapshot_past_the_limit_of_memory_is_refused(tmp_path):
    large = files.iharm() | {f"header/n{i}": 400 for i in (1, 2, 3)}
    path = write(tmp_path / "large.h5", large)
    assert "too large for memory" in refusal(path, **{"simulation-memory": 1000})
    assert "not enough memory for 1.9" in refusal(path, how=launch.capped(), threads=1, **{"simulation-memory": 4000})


def folder_of(path, times, grid=None):
    """Its names do not sort by time, and it has the other files of a run."""
    path.mkdir()
    for time in times:
        write(path / f"dump_{time}.h5", files.iharm(time, grid))
    write(path / "grid.h5", {"gdet": np.zeros(3)})
    (path / "log.txt").write_text("Done\n")
    (path / "._dump_0.h5").write_text("A resource fork")
    return path


def at_times(times, folder):
    (folder / "times.csv").write_text("start-time\n" + "".join(f"{time}\n" for time in times))
    parser = launch.element("geodesiccamparse", CAMERA, frame_per_row=True)
    return [launch.element("filesrc", location=folder / "times.csv"), parser]


@pytest.mark.parametrize("batch", [1, 4])
def test_a_film_shows_each_snapshot_at_its_time_in_any_order(batch, backend, tmp_path):
    run, times = folder_of(tmp_path / "run", [80, 90, 105, 110, 120]), [0, 10, 40, 25, 0, 99, -5]
    film = images(run, at_times(times, tmp_path), len(times), backend=backend, batch=batch)
    stills = {time: images(run / f"dump_{80 + time}.h5", backend=backend)[0] for time in (0, 10, 25, 40)}
    assert_alike(film, np.array([stills[min(max(time, 0), 40)] for time in times]))
    assert np.abs(stills[0] - stills[10]).max() > 0.05 * stills[0].max()


@pytest.mark.parametrize("slow_light", [False, True])
def test_a_frame_is_the_same_whatever_came_before(slow_light, backend, tmp_path):
    run, times = folder_of(tmp_path / "run", range(0, 400, 25)), [110, 117, 190, 303, 251, 117, 110]
    film = images(run, at_times(times, tmp_path), len(times), backend=backend, **{"slow-light": slow_light})
    alone = images(run, CAMERA | {"start-time": 251}, backend=backend, **{"slow-light": slow_light})
    np.testing.assert_array_equal(film[[4, 5, 6]], [alone[0], film[1], film[0]])
    assert (film[0] != film[1]).any()


SEEKER = """
import sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launchv(sys.argv[1:])
pipeline.set_state(Gst.State.PAUSED)
assert pipeline.get_state(Gst.CLOCK_TIME_NONE)[0] == Gst.StateChangeReturn.SUCCESS
for seconds in [9, 1, 7], [3, 8, 2]:
    for each in seconds:  # each interrupts the one before
        assert pipeline.seek_simple(Gst.Format.TIME, Gst.SeekFlags.FLUSH, each * Gst.SECOND)
    frame = pipeline.get_by_name("sink").emit("pull-preroll").get_buffer()
    print("frame", frame.extract_dup(0, frame.get_size()).hex())
pipeline.set_state(Gst.State.NULL)
"""


@pytest.mark.skipif(bool(launch.SANITIZER), reason="Python does not have the sanitizer")
def test_a_seek_gives_the_frame_that_playing_does(tmp_path):
    pytest.importorskip("gi")
    run, camera = folder_of(tmp_path / "run", range(0, 100, 10)), CAMERA | {"motion": "none", "time-scale": 9}
    stages = launch.traced(camera, GAS | {"backend": "cpu", "simulation-location": run, "planes": "intensity"}, 10)
    stages += [MAP + ",framerate=1/1"]
    played = np.frombuffer(launch.output_of(*stages), "f4").reshape(10, -1)
    arguments = launch.command(*stages, ["appsink", "name=sink"])[1:]
    printed = launch.execute([sys.executable, "-c", SEEKER, *arguments], env={"GST_TRACERS": None}).stdout
    sought = [line.split()[1] for line in printed.splitlines() if line.startswith("frame ")]
    assert sought == [played[7].tobytes().hex(), played[2].tobytes().hex()], printed


def test_a_film_holds_no_more_than_its_limit_of_memory(tmp_path):
    """Each snapshot takes 0.375 MiB."""
    run, tracer = folder_of(tmp_path / "run", range(0, 60, 10), Grid((32, 16, 24))), {"simulation-memory": 1}
    camera = at_times([5, 15, 25, 45], tmp_path)
    np.testing.assert_array_equal(images(run, camera, 4, **tracer), images(run, camera, 4))
    message = refusal(run, CAMERA | {"start-time": 30}, **tracer, **{"slow-light": True})
    assert "too large for memory" in message and "simulation-memory" in message


def test_a_faulty_snapshot_ends_a_film_only_when_it_is_needed(tmp_path):
    run = folder_of(tmp_path / "run", [0, 10])
    write(run / "third.h5", with_nan() | {"t": 20.0})
    assert len(images(run, at_times([0, 5, 10], tmp_path), 3)) == 3
    assert "third.h5" in refusal(run, at_times([0, 5, 11], tmp_path))


def test_two_snapshots_of_one_time_are_refused_but_for_kharmas_last(tmp_path):
    for name, time in {"a.out0.00000.phdf": 0, "a.out0.00001.phdf": 5, "a.out0.final.phdf": 5}.items():
        write(tmp_path / name, files.kharma(time))
    tracer = GAS | {"simulation-location": tmp_path}
    assert "stands still" in launch.run(*launch.traced(CAMERA | {"start-time": 6}, tracer), MAP, "fakesink")
    write(tmp_path / "copy.phdf", files.kharma(5))
    assert "both have the time 5" in refusal(tmp_path)


def test_a_uri_cannot_name_a_simulation(tmp_path):
    uri = f"geodesic://?disk=grmhd&simulation-location={write(tmp_path / 'a.h5', files.iharm())}"
    result = launch.attempt(launch.element("uridecodebin", uri=uri), "fakesink")
    assert result.returncode > 0 and "simulation-location" in result.stdout and "file" in result.stdout
