"""Video as the sky, held against the same picture as a file."""

import launch
import numpy as np
import photometry
import pytest
from launch import caps, element
from photometry import FLAT, PANORAMA, write_png

RGB_FORMATS = ["RGBA", "BGRA", "RGBx", "BGRx", "ARGB", "RGB", "BGR", "RGBA64_LE"]
YUV_FORMATS = ["NV12", "I420", "P010_10LE", "I420_10LE", "Y42B", "Y444", "YUY2", "UYVY"]
CUDA_FORMATS = ["NV12", "I420", "P010_10LE", "I420_10LE", "Y444", "RGBA", "BGRA", "RGBx", "BGRx", "ARGB", "RGB", "BGR"]
DEVICE_VIDEO = "video/x-raw(memory:CUDAMemory)"
PLAIN = {"disk": "none", "bloom": 0, "tone-map": "none", "dither": False, "quality": "draft"}
# Rows of this width are padded in system memory as well as on the device.
WIDTH, HEIGHT = 250, 126
# GStreamer's name for video range, the BT.709 matrix and the transfer function of a PNG.
SRGB_AS_YUV = "2:3:7:1"


def under(sky, camera=FLAT | PANORAMA, frames=1):
    """Stages that give cameras with the video of the stages `sky`."""
    branches = (
        launch.command(*sky, "mux.sky")[1:]
        + launch.command(element("geodesiccamsrc", camera, num_buffers=frames), "mux.camera")[1:]
    )
    return [[*branches, *element("geodesicskymux", name="mux")]]


def seen(camera, tracer, frames=1):
    return np.array(launch.video_frames(camera, PLAIN | tracer, 64, 32, frames))[..., :3].astype(int)


LEVELS = (128 + 100 * photometry.panorama_pixels(WIDTH, HEIGHT)[0]).round()


@pytest.fixture
def picture(tmp_path):
    return write_png(tmp_path / "sky.png", LEVELS)


def as_yuv(path, depth, colorimetry):
    """LEVELS as 4:4:4 by the standards' equations. videoconvert's own 8-bit matrix is biased."""
    rgb = LEVELS / 255
    if colorimetry == "bt709":
        rgb = photometry.bt709_from_linear(photometry.linear_from_srgb(rgb))
    red, blue = (0.299, 0.114) if colorimetry[1:4] == ":4:" else (0.2126, 0.0722)
    luma = rgb @ [red, 1 - red - blue, blue]
    black, white, swing = (0, 255, 255) if colorimetry[0] == "1" else (16, 235, 224)
    chroma = (rgb[..., 2] - luma) / (2 - 2 * blue), (rgb[..., 0] - luma) / (2 - 2 * red)
    planes = np.array([black + (white - black) * luma, *(128 + swing * c for c in chroma)]) * 2 ** (depth - 8)
    planes = np.pad(planes.round(), ((0, 0), (0, 0), (0, -WIDTH % 4 * (depth == 8))))
    path.write_bytes(planes.astype("u1" if depth == 8 else "<u2").tobytes())
    format = "y444" if depth == 8 else "y444-10le"
    parser = element("rawvideoparse", format=format, width=WIDTH, height=HEIGHT, colorimetry=colorimetry)
    return [element("filesrc", location=path), parser]


def as_video(picture, format, colorimetry=SRGB_AS_YUV):
    stages, fields = [element("filesrc", location=picture), "pngdec"], {}
    if format in YUV_FORMATS:
        stages = as_yuv(picture.with_suffix(".yuv"), 10 if "10" in format else 8, colorimetry)
        fields = {"colorimetry": f"(string){colorimetry}"}
    return [*stages, element("videoconvert", dither="none"), caps("video/x-raw", format=format, **fields)]


@pytest.mark.parametrize(
    ("format", "colorimetry"),
    [(format, SRGB_AS_YUV) for format in RGB_FORMATS + YUV_FORMATS]
    + [("Y444", colorimetry) for colorimetry in ("1:4:7:1", "2:4:7:1", "bt709")],
)
def test_every_format_gives_the_picture_of_a_file(backend, picture, format, colorimetry):
    expected = seen(FLAT | PANORAMA, {"backend": backend, "sky-location": picture})
    difference = seen(under(as_video(picture, format, colorimetry)), {"backend": backend}) - expected
    assert np.abs(difference).max() <= (1 if format in RGB_FORMATS else 3)
    # videoconvert rounds up as it subsamples chroma, by half a code value, which is 1.06 in blue.
    assert np.abs(difference.mean(axis=(0, 1, 2))).max() < (0.1 if format in RGB_FORMATS else 1.2)


@pytest.mark.parametrize("level", [24, 128])
def test_under_a_tone_map_a_bt709_film_looks_like_the_still_it_was_made_from(backend, tmp_path, level):
    """Encoders keep a still's non-linear values, and only label them BT.709."""
    still = write_png(tmp_path / "grey.png", np.full((32, 64, 3), level))
    film = [element("filesrc", location=still), "pngdec", "videoconvert", "video/x-raw,format=I420,colorimetry=bt709"]
    tracer = {"backend": backend, "tone-map": "filmic", "auto-exposure": 0}
    assert np.abs(seen(under(film), tracer) - seen(FLAT | PANORAMA, tracer | {"sky-location": still})).max() <= 2


def interleave(first, second, axis):
    return np.stack([first, second], axis + 1).reshape(np.concatenate([first, second], axis).shape)


def stereo_sky(path, levels, format, **multiview):
    fields = {f"multiview_{name}": value for name, value in multiview.items()}
    stages = [element("filesrc", location=write_png(path, levels)), "pngdec", element("videoconvert", dither="none")]
    return under(
        [*stages, caps("video/x-raw", format=format), element("capssetter", caps=caps("video/x-raw", **fields))]
    )


@pytest.mark.parametrize(
    ("mode", "flags", "format", "pack"),
    [
        ("top-bottom", 0, "RGBA", lambda left, right: np.vstack([left, right])),
        ("top-bottom", 1, "I420", lambda left, right: np.vstack([right, left])),
        ("side-by-side", 0, "NV12", lambda left, right: np.hstack([left, right])),
        ("side-by-side", 1, "YUY2", lambda left, right: np.hstack([right, left])),
        ("top-bottom", 2, "RGB", lambda left, right: np.vstack([left[::-1], right])),
        ("side-by-side", 1 | 4, "I420", lambda left, right: np.hstack([right, left[:, ::-1]])),
        ("row-interleaved", 0, "RGBA", lambda left, right: interleave(left, right, 0)),
        ("column-interleaved", 1, "RGBA", lambda left, right: interleave(right, left, 1)),
    ],
)
def test_a_stereo_video_shows_its_left_eye(backend, tmp_path, mode, flags, format, pack):
    """The flags are 1 for the right view first, 2 for the left flipped, and 4 for the left flopped."""
    flags = f"(GstFlagSet){flags:x}:ffffffff"
    stereo = stereo_sky(tmp_path / "both.png", pack(LEVELS, 255 - LEVELS), format, mode=mode, flags=flags)
    mono = stereo_sky(tmp_path / "left.png", LEVELS, format, mode="mono")
    difference = np.abs(seen(stereo, {"backend": backend}) - seen(mono, {"backend": backend}))
    # videoconvert blurs the eyes' chroma together where they meet.
    assert difference.max() == 0 if format in RGB_FORMATS else np.percentile(difference, 90) <= 1


def test_stereo_that_cannot_be_split_is_refused(tmp_path):
    sky = stereo_sky(tmp_path / "both.png", LEVELS, "RGBA", mode="checkerboard")
    assert "multiview-mode=checkerboard" in launch.error_of(*sky, "geodesictrace")


def test_lensed_sky_is_filtered_as_a_file_is(backend, tmp_path):
    noise = write_png(tmp_path / "noise.png", np.random.default_rng(1).integers(0, 256, (256, 512, 3)))
    camera, tracer = {"distance": 15, "fov": 100}, {"backend": backend, "quality": "normal"}
    expected = seen(camera, tracer | {"sky-location": noise})
    assert np.abs(seen(under(as_video(noise, "RGBA"), camera), tracer) - expected).max() <= 2


def test_video_replaces_every_other_sky(backend, picture, tmp_path):
    other = {"backend": backend, "sky": "grid", "sky-location": write_png(tmp_path / "o.png", np.zeros((4, 8, 3)))}
    sky = under(as_video(picture, "RGBA"))
    assert np.array_equal(seen(sky, other), seen(sky, {"backend": backend}))


@pytest.mark.parametrize("format", CUDA_FORMATS)
def test_pitched_cuda_memory_equals_system_memory(cuda, picture, format):
    sky = as_video(picture, format)
    uploaded = seen(under([*sky, "cudaupload", DEVICE_VIDEO]), {"backend": "cuda"})
    assert np.array_equal(uploaded, seen(under(sky), {"backend": "cuda"}))


def test_cpu_tracer_reads_cuda_memory(cuda, picture):
    sky = as_video(picture, "NV12")
    uploaded = seen(under([*sky, "cudaupload", DEVICE_VIDEO]), {"backend": "cpu"})
    assert np.array_equal(uploaded, seen(under(sky), {"backend": "cpu"}))


def greys(tmp_path, levels, framerate):
    """A film whose frames are each one grey."""
    (tmp_path / "greys").write_bytes(np.repeat(np.uint8(levels), 320 * 160 * 4).tobytes())
    parser = element("rawvideoparse", format="rgbx", width=320, height=160, framerate=framerate)
    return [element("filesrc", location=tmp_path / "greys"), parser]


@pytest.mark.parametrize("batch", [1, 4])
def test_each_frame_has_its_own_sky_and_the_last_is_held(backend, tmp_path, batch):
    sky = greys(tmp_path, [40, 80, 120, 160], "15/1")
    frames = seen(under(sky, frames=11), {"backend": backend, "batch": batch}, 11)
    assert frames[:, 8, 8, 1].tolist() == [40, 40, 80, 80, 120, 120, 160, 160, 160, 160, 160]


@pytest.mark.parametrize("decoder", ["jpegdec", "nvh264dec"], ids=["software", "cuda"])
def test_file_with_rounded_timestamps_keeps_step(tmp_path, decoder):
    backend, encoder, parser = "cpu", "jpegenc", "identity"
    if decoder == "nvh264dec":
        launch.need_cuda()
        launch.need_element(decoder)
        backend, encoder, parser = "cuda", element("x264enc", **{"pass": "quant"}, quantizer=4), "h264parse"
    levels, film = np.arange(20, 240, 25), tmp_path / "sky.mkv"
    to_yuv = "videoconvert", "video/x-raw,format=I420"
    launch.run(*greys(tmp_path, levels, "30/1"), *to_yuv, encoder, "matroskamux", element("filesink", location=film))
    sky = [element("filesrc", location=film), "matroskademux", parser, decoder, *[DEVICE_VIDEO] * (backend == "cuda")]
    frames = seen(under(sky, frames=len(levels) + 2), {"backend": backend}, len(levels) + 2)
    steps = np.diff(frames[:, 8, 8, 1])
    assert (steps[:-2] > 15).all()
    assert (steps[-2:] == 0).all()


def test_live_video_is_the_sky_of_a_live_camera(backend):
    paint = element("videotestsrc", is_live=True, pattern="solid-color", foreground_color=0xFF28C864)
    camera = under([paint, "video/x-raw,format=BGRx,width=64,height=32"], FLAT | PANORAMA | {"is-live": True}, 6)
    stages = launch.traced(camera, PLAIN | {"backend": backend, "qos": False})
    frames = launch.unpack_video(launch.output_of(*stages, "video/x-raw,format=RGBA,width=16,height=8"), "RGBA", 16, 8)
    assert frames[-1][2, 2, :3].tolist() == [0x28, 0xC8, 0x64]


def test_another_tracer_is_a_sky(backend, tmp_path):
    inner = PANORAMA | {"distance": 12, "turn-rate": 300}, {"backend": backend, "sky": "grid", "quality": "draft"}
    memory = DEVICE_VIDEO if backend == "cuda" else "video/x-raw"
    sky = [*launch.traced(*inner, frames=-1), caps(memory, format="RGBA", width=WIDTH, height=HEIGHT)]
    frames = seen(under(sky, frames=3), {"backend": backend}, 3)
    last = write_png(tmp_path / "last.png", launch.video_frames(*inner, WIDTH, HEIGHT, 3)[2][..., :3])
    assert np.abs(frames[2] - seen(FLAT | PANORAMA, {"backend": backend, "sky-location": last})[0]).max() <= 1
    assert np.abs(frames[2] - frames[1]).max() > 30


def test_sky_may_change_size_and_format(backend):
    def paint(colour, video):
        source = element("videotestsrc", num_buffers=2, pattern="solid-color", foreground_color=colour)
        return launch.command(source, f"video/x-raw,framerate=30/1,{video}", "skies.")[1:]

    first, second = (
        paint(0xFFC80000, "format=RGB,width=30,height=15"),
        paint(0xFF0000C8, "format=BGRx,width=512,height=256"),
    )
    frames = seen(under([[*first, *second, *element("concat", name="skies")]], frames=4), {"backend": backend}, 4)
    assert frames[:, 8, 8].tolist() == [[200, 0, 0]] * 2 + [[0, 0, 200]] * 2


def test_unlinked_sky_is_an_error():
    assert 'pad "sky"' in launch.error_of("geodesiccamsrc", "geodesicskymux")
