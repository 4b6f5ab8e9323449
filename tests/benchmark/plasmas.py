"""Scenes of polarised light, most of them from snapshots of the analytic torus."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import launch
import stokes
import torus

CAMERA = {"spin": torus.SPIN, "inclination": 17, "projection": "plane", "plane-width": 30}
TORUS = stokes.M87 | {"disk": "grmhd", "mass-unit": 3.2e26, "r-high": 3, "planes": stokes.PLANES}
SMALL, LARGE = (48, 32, 32), (288, 128, 128)


@dataclass
class Scene:
    cells: tuple
    tracer: dict = field(default_factory=dict)
    target: int = 0  # frames a second
    times: tuple = (0,)
    media_type: str = "application/x-geodesic-map"


USUAL = "a grid of 48x32x32"
SCENES = {
    USUAL: Scene(SMALL, target=200),
    "a grid of 288x128x128": Scene(LARGE, target=100),
    "the small grid at quality=best": Scene(SMALL, {"quality": "best"}),
    "the small grid in slow light": Scene(SMALL, {"slow-light": True}, times=tuple(range(0, 300, 20))),
    "the small grid as video, with ticks": Scene(SMALL, {"polarisation-ticks": 20}, media_type="video/x-raw"),
    "disk=riaf": Scene(SMALL, {"disk": "riaf", "riaf-density": 1e6}, times=()),
}


def scenes(names, size, properties):
    """Yields each one's name, stages and target, while its snapshots exist."""
    for name in names:
        scene = SCENES[name]
        with tempfile.TemporaryDirectory() as folder:
            for time in scene.times:
                torus.write(Path(folder) / f"{time}.h5", time, scene.cells)
            camera = CAMERA | {"start-time": 200, "time-scale": 0}
            tracer = TORUS | scene.tracer | ({"simulation-location": folder} if scene.times else {}) | properties
            output = launch.caps(scene.media_type, width=size, height=size)
            yield name, [*launch.traced(camera, tracer, frames=-1), output], scene.target
