"""Every CUDA kernel is clean under compute-sanitizer. One process runs them all, since the tools start slowly."""

import launch
import pytest

DEVICE, MAP = "video/x-raw(memory:CUDAMemory)", "application/x-geodesic-map"
PLANE = {"projection": "plane"}
WORMHOLE = {"metric": "wormhole", "distance": 4}
FILE, BINARY = {"metric": "file", "metric-location": "tilted-kerr"}, {"metric": "binary"}
GENERAL = {"integrator": "hamiltonian"}
DOUBLE = {"precision": "double"}
OBJECTS = {"objects": launch.ROOT / "tests/benchmark/spheres.csv"}
PLATE = {"sky-projection": "plate", "sky-location": launch.ROOT / "doc/gallery/teaching.jpg"}
# Odd sizes leave blocks and warps partly outside the frame.
ODD = "width=37,height=21"
UNDER_VIDEO = [
    f"videotestsrc ! video/x-raw,format=NV12,{ODD} ! mux.sky geodesiccamsrc num-buffers=2 ! mux.camera".split()
    + launch.element("geodesicskymux", name="mux")
]

SCENES = [
    ({}, {"quality": "draft", "sky": "grid"}, f"{DEVICE},format=NV12,width=725,height=363"),
    ({}, {"quality": "draft", "batch": 2}, f"{DEVICE},format=I420_10LE,{ODD}"),
    ({}, {"post-stats": True}, f"video/x-raw,format=RGBA64_LE,{ODD}"),
    ({"distance": 3, "projection": "fisheye"}, {"shutter": 180}, f"{DEVICE},format=Y444,{ODD}"),
    ({"projection": "equirectangular", "stereo": "top-bottom"}, {}, f"{MAP},content=light,width=37,height=22"),
    ({}, {"disk": "thick", "samples": 4, "shutter": 180}, f"video/x-raw,format=RGBA,{ODD}"),
    (PLANE, {"disk": "flow", "beam": 20}, f"video/x-raw,format=I420,{ODD}"),
    (PLANE, {"batch": 2}, f"{MAP},{ODD}"),
    (PLANE, DOUBLE | {"disk": "flow", "batch": 2}, f"{MAP},{ODD}"),
    (WORMHOLE, {}, f"{DEVICE},format=P010_10LE,{ODD}"),
    (WORMHOLE, {"shutter": 180}, f"{DEVICE},format=RGBA,{ODD}"),
    (WORMHOLE, DOUBLE, f"{MAP},{ODD}"),
    ({}, GENERAL, f"video/x-raw,{ODD}"),
    ({}, GENERAL | {"disk": "flow", "samples": 1}, f"video/x-raw,{ODD}"),
    (UNDER_VIDEO, {"quality": "draft"}, f"video/x-raw,{ODD}"),
    ({}, OBJECTS, f"{DEVICE},format=NV12,width=75,height=43"),
    ({}, OBJECTS | {"disk": "thick"}, f"{DEVICE},format=NV12,{ODD}"),
    ({}, OBJECTS, f"{MAP},{ODD}"),
    ({}, PLATE, f"{DEVICE},format=RGBA,{ODD}"),
    ({}, {"sky": "transparent"}, f"{MAP},content=light,{ODD} ! geodesicexrenc layers=picture+alpha+st+motion"),
    *(
        ({}, {"quality": "draft"}, f"{DEVICE},format={format},{ODD} ! geodesicoverlay size=2.5 margin=0")
        for format in ("I420", "P010_10LE", "RGBA")
    ),
]
# These have a process of their own: with all the scenes in one, racecheck stalls or loses track of launches.
SPACETIME_SCENES = [
    (camera, tracer, f"{media_type},{ODD}")
    for camera in (FILE, BINARY)
    for tracer, media_type in (({"samples": 1}, "video/x-raw"), (DOUBLE, MAP))
]


@pytest.mark.parametrize("scenes", [SCENES, SPACETIME_SCENES], ids=["others", "file-and-binary"])
@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "synccheck"])
def test_kernels_are_clean(tool, scenes, cuda):
    launch.need_program("compute-sanitizer")
    branches = []
    for camera, tracer, caps in scenes:
        # Under a tool this short a bound parks nearly every ray.
        stages = launch.traced(camera, tracer | {"backend": "cuda", "max-launch-time": 1}, frames=2)
        branches += launch.command(*stages, caps.split(), "fakesink")[1:]
    checker = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=1", "--report-api-errors=no"]
    result = launch.execute([*checker, "gst-launch-1.0", *branches])
    assert result.returncode == 0, result.stdout
    assert "SUMMARY: 0" in result.stdout
