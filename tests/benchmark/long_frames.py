"""The costliest frames of each kind, for timing launches and interruptions."""

import re
from dataclasses import dataclass

import launch
import numpy as np

FRAMES = 3
USUAL_BOUND, SHORT_BOUND = 100, 20  # milliseconds
VIDEO, MAP = "video/x-raw", "application/x-geodesic-map"


@dataclass
class Scene:
    camera: dict
    tracer: dict
    size: tuple
    media_type: str = VIDEO

    def stages(self, properties):
        output = launch.caps(self.media_type, width=self.size[0], height=self.size[1])
        return [*launch.traced(self.camera, self.tracer | properties, frames=FRAMES), output]


BLURRED = {"samples": 256, "shutter": 180}
CLOUDS = {"disk": "thick", "quality": "best"}
GENERAL = {"integrator": "hamiltonian"}
WIDEST_CLOUDS = CLOUDS | {"disk-outer": 1e5, "disk-thickness": 0.01, "disk-depth": 0.01, "samples": 4}
EDGE_ON = {"distance": 1e5, "inclination": 89.9, "fov": 0.02}
# Long rays for the Kerr path. With any more spin, doubles take over.
SKIMMING = {"spin": 0.9995, "distance": 1.033, "inclination": 89, "yaw": 180, "fov": 90}
PLANE = {"projection": "plane", "plane-width": 30, "spin": 0.9}

SCENES = {
    "Thick disk, 256 rays a pixel, motion blur, 640x360": Scene({"distance": 15}, CLOUDS | BLURRED, (640, 360)),
    "Thick disk of 100,000 M, edge on, 1080p": Scene(EDGE_ON, WIDEST_CLOUDS, (1920, 1080)),
    "The same by the Hamiltonian integrator": Scene(EDGE_ON, WIDEST_CLOUDS | GENERAL, (1920, 1080)),
    "Beside a nearly extremal horizon, 4K": Scene(SKIMMING, {"tolerance": 1e-8}, (3840, 2160)),
    "The same, 16384x8192": Scene(SKIMMING, {"tolerance": 1e-8}, (16384, 8192)),
    "The same as a map in doubles, 8192x4096": Scene(
        SKIMMING, {"precision": "double", "tolerance": 1e-14, "planes": "hit"}, (8192, 4096), MAP
    ),
    "Hamiltonian integrator in doubles, 4K": Scene({}, {"precision": "double", "tolerance": 1e-13}, (3840, 2160)),
    "Long wormhole, best, motion blur, 4K": Scene(
        {"metric": "wormhole", "throat-length": 20, "distance": 10.5}, {"quality": "best", "shutter": 180}, (3840, 2160)
    ),
    "A metric file in doubles, 1080p": Scene(
        {"metric": "file", "metric-location": "tilted-kerr"}, {"disk": "none", "precision": "double"}, (1920, 1080)
    ),
    "The binary, best, motion blur, 1080p": Scene(
        {"metric": "binary"}, {"quality": "best", "shutter": 180}, (1920, 1080)
    ),
    "Plasma, best, slow light, motion blur, 720p": Scene(
        {"distance": 4, "fov": 120},
        {"disk": "riaf", "quality": "best", "slow-light": True, "shutter": 180},
        (1280, 720),
    ),
    "Flow under a wide beam, 16384x16384": Scene(PLANE, {"disk": "flow", "beam": 200}, (16384, 16384)),
}

ENDLESS = {
    "thick disk with motion blur": Scene({"distance": 15}, CLOUDS | BLURRED, (4096, 4096)),
    "Hamiltonian integrator in doubles": Scene({}, BLURRED | {"precision": "double", "tolerance": 1e-13}, (4096, 4096)),
}


@dataclass
class Timing:
    seconds: float  # of a frame on the GPU, the gaps between a stage's launches included
    longest: float  # milliseconds


def measure(scene, milliseconds, properties):
    """The first frame is left out of the time, since it also allocates."""
    settings = {"backend": "cuda", "post-stats": True, "max-launch-time": milliseconds} | properties
    printed = launch.run(*scene.stages(settings), "fakesink", options=["-m"])

    def each_frame(field):
        return np.array(re.findall(rf"{field}=\(guint64\)(\d+)", printed), float)

    nanoseconds = sum(each_frame(f"{stage}-time") for stage in ("trace", "refine", "bloom", "develop"))
    return Timing(nanoseconds[1:].mean() / 1e9, each_frame("longest-launch").max() / 1e6)


def cost_of_slicing(usual, short):
    """Work is always sliced, so that it can be interrupted. The cost follows from that of five times the cuts."""
    return max(short.seconds / usual.seconds - 1, 0) / (USUAL_BOUND / SHORT_BOUND - 1)
