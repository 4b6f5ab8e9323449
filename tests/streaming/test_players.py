"""geodesic:// in GStreamer's own programs. tests/element/test_uri.c has seeking, and every refusal."""

import launch
import numpy as np
import pytest

WIDTH, HEIGHT = 32, 18
CAMERA = {"turn-rate": 130, "duration": 1}  # no two frames are a whole square of the grid apart
TRACER = {"sky": "grid", "quality": "draft"}
PLAYERS = {
    "playbin": ["gst-launch-1.0", "playbin", "video-sink=fakevideosink", "uri={}"],
    "playbin3": ["gst-launch-1.0", "playbin3", "video-sink=fakevideosink", "uri={}"],
    "gst-play": ["gst-play-1.0", "--no-interactive", "--no-position", "--videosink=fakevideosink", "{}"],
    "discoverer": ["gst-discoverer-1.0", "--timeout", str(launch.TIMEOUT), "{}"],
    "element": ["gst-launch-1.0", "geodesicsrc", "uri={}", "!", "fakesink"],
}


def uri(**changes):
    settings = {**CAMERA, **TRACER, "width": WIDTH, "height": HEIGHT, **changes}
    return "geodesic://?" + "&".join(f"{name}={value}" for name, value in settings.items())


def printed_by(player, address):
    launch.need_program(PLAYERS[player][0])
    result = launch.execute([word.format(address) for word in PLAYERS[player]])
    assert result.returncode >= 0, result.stdout
    return result.stdout


def test_gst_play_plays_to_the_end():
    printed = printed_by("gst-play", uri(duration=0.1))
    assert "Reached end of play list" in printed and "ERROR" not in printed


def test_discoverer_finds_the_duration_and_size():
    printed = printed_by("discoverer", uri(duration=2.5))
    for fact in "Duration: 0:00:02.500000000", "Seekable: yes", f"Width: {WIDTH}", "Frame rate: 30/1":
        assert fact in printed


@pytest.mark.parametrize("player", PLAYERS)
def test_the_user_sees_the_error(player):
    assert "Bad geodesic:// URI: spin=0.9 and charge=0.9 leave no" in printed_by(player, uri(spin=0.9, charge=0.9))


def test_editing_services_cut_clips_at_their_in_points(tmp_path):
    for program in "ges-launch-1.0", "ffmpeg":
        launch.need_program(program)
    first, second = (uri(inclination=angle).replace("?", "%3F") for angle in (80, 30))
    clips = [(first, 0.5), (second, 0.0), (first, 0.2)]
    timeline = [word for clip, start in clips for word in ("+clip", clip, f"inpoint={start}", "duration=0.1")]
    track = f"--video-caps=video/x-raw,width={WIDTH},height={HEIGHT},framerate=30/1"
    film = "-o", tmp_path / "cut.mkv", "-f", "video/x-matroska:video/x-raw,format=I420"
    result = launch.execute(["ges-launch-1.0", "--track-types=video", track, *timeline, *film])
    assert result.returncode == 0, result.stdout
    decode = "-vsync", "passthrough", "-f", "rawvideo", tmp_path / "frames"
    assert launch.execute(["ffmpeg", "-i", tmp_path / "cut.mkv", *decode]).returncode == 0

    shots = (launch.video_frames(CAMERA | {"inclination": a}, TRACER, WIDTH, HEIGHT, 30, "I420") for a in (80, 30))
    sources = np.array([frame[0] for shot in shots for frame in shot], float)
    cut = launch.unpack_video((tmp_path / "frames").read_bytes(), "I420", WIDTH, HEIGHT)
    nearest = [np.argmin(np.std(sources - frame[0], axis=(1, 2))) for frame in cut]
    assert nearest == [15, 16, 17, 30, 31, 32, 6, 7, 8]
