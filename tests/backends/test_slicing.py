"""However a frame's work is cut up, it is the same frame."""

import launch
import pytest

WORMHOLE = {"metric": "wormhole", "distance": 4}
FILE, BINARY = {"metric": "file", "metric-location": "tilted-kerr"}, {"metric": "binary"}
HAMILTONIAN = {"integrator": "hamiltonian"}
VIDEO = launch.caps("video/x-raw", format="RGBA64_LE", width=1283, height=721)
MAP = launch.caps("application/x-geodesic-map", width=1283, height=721)


@pytest.mark.parametrize(
    ("camera", "tracer", "caps"),
    [
        ({}, {"quality": "draft", "sky": "grid"}, VIDEO),
        ({}, {"quality": "best", "shutter": 180}, VIDEO),
        ({}, {"disk": "thick"}, VIDEO),
        ({}, {"disk": "thick", "samples": 16, "shutter": 180}, VIDEO),
        ({"projection": "plane"}, {"disk": "flow", "batch": 2}, MAP),
        ({"projection": "plane"}, {"disk": "flow", "beam": 20}, VIDEO),
        (WORMHOLE, {"quality": "best"}, VIDEO),
        (WORMHOLE, {"shutter": 180}, VIDEO),
        ({"projection": "plane"}, {"precision": "double", "batch": 2}, MAP),
        ({}, HAMILTONIAN | {"precision": "double", "tolerance": 1e-13}, MAP),
        ({}, HAMILTONIAN | {"disk": "thick"}, VIDEO),
        (WORMHOLE, {"precision": "double", "tolerance": 1e-12}, VIDEO),
        (FILE, {"disk": "none"}, VIDEO),
        (BINARY, {}, VIDEO),
        (BINARY, {"precision": "double"}, MAP),
    ],
)
def test_short_launches_change_nothing(camera, tracer, caps, cuda):
    def frames(milliseconds):
        settings = tracer | {"backend": "cuda", "max-launch-time": milliseconds}
        return launch.output_of(*launch.traced(camera, settings, frames=2), caps)

    is_same = frames(1) == frames(100)
    assert is_same


def test_the_size_of_chunks_changes_nothing():
    """On the CPU it follows the number of threads."""
    caps = launch.caps("video/x-raw", format="RGBA64_LE", width=203, height=117)
    tracer = HAMILTONIAN | {"backend": "cpu", "sky": "grid"}
    one, many = (launch.output_of(*launch.traced(WORMHOLE, tracer | {"threads": count}), caps) for count in (1, 7))
    assert one == many


@pytest.mark.parametrize("caps", ["application/x-geodesic-map", "video/x-raw"])
def test_unresolved_rays_are_counted_in_a_warning(caps, backend):
    """The middle ray sets out sideways within a cylindrical throat, and circles it for ever."""
    camera = {"metric": "wormhole", "throat-length": 1000, "distance": 0, "yaw": 90}
    stages = launch.traced(camera, {"backend": backend, "quality": "draft", "sky": "grid"})
    assert ": 1 rays of the frame" in launch.run(*stages, launch.caps(caps, width=3, height=1), "fakesink")
