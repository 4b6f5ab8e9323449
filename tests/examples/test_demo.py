"""The newcomer's first command."""

import struct

import launch
import pytest
from films import probe

AWKWARD = 'a "b" ! $c'


@pytest.fixture
def demo(tmp_path):
    if not (launch.BUILD / "build.ninja").exists():
        pytest.skip("there is no build folder")
    env = {"GEODESIC_BUILD": launch.BUILD, "GST_PLUGIN_PATH": None}
    return lambda *arguments: launch.execute([launch.ROOT / "pipelines/demo", *arguments], cwd=tmp_path, env=env)


def test_film(demo, tmp_path):
    result = demo(f"{AWKWARD}.mp4", 64, "duration=1")
    assert result.returncode == 0, result.stdout
    assert "100.0 %" in result.stdout
    (film,) = tmp_path.iterdir()
    assert film.name == f"{AWKWARD}.mp4"
    stream, frames = probe(film)
    assert (stream["width"], stream["height"], stream["pix_fmt"], len(frames)) == (64, 36, "yuv420p", 30)


def test_flight(demo, tmp_path):
    result = demo("flight.mp4", 32)
    assert result.returncode == 0, result.stdout
    assert len(probe(tmp_path / "flight.mp4")[1]) == 9 * 30 + 1


def test_picture(demo, tmp_path):
    assert demo(f"{AWKWARD}.png", 64).returncode == 0
    assert struct.unpack(">x3s12xII", (tmp_path / f"{AWKWARD}.png").read_bytes()[:24]) == (b"PNG", 64, 36)


@pytest.mark.parametrize("name", ["old.mp4", "old.png"])
def test_failure_keeps_the_older_file(demo, tmp_path, name):
    (tmp_path / name).write_text("older")
    result = demo(name, 64, "spin=2")
    assert result.returncode != 0
    assert "spin=2" in result.stdout
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "older"}
