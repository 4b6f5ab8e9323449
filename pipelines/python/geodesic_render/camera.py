"""The start of every pipeline, and what the camera says of its film."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from .errors import RenderError
from .pipeline import FRAMES, PLAYING, Pipeline

MIXED = "mixed"
_MOST_FRAMES = 10_000_000

# A camera buffer, as far as its projection and stereo.
_HEADER = struct.Struct("<20x2I")
_PROJECTIONS = ("perspective", "equirectangular", "fisheye", "plane", "polar")
_STEREO_MODES = ("none", "side-by-side", "top-bottom")


@dataclass(frozen=True)
class Survey:
    properties: dict[str, str]
    frames: range
    projection: str
    stereo: str


def description(has_keyframes: bool, rate: Fraction) -> str:
    source = "filesrc name=keyframes ! geodesiccamparse input=file" if has_keyframes else "geodesiccamsrc"
    return f"{source} name=camera ! application/x-geodesic-camera,framerate={rate.numerator}/{rate.denominator}"


def _view_of(camera: bytes) -> tuple[str, str]:
    projection, stereo = _HEADER.unpack_from(camera)
    return _PROJECTIONS[projection], _STEREO_MODES[stereo]


def _common(names: Iterable[str]) -> str:
    different = set(names)
    return different.pop() if len(different) == 1 else MIXED


def _configure(pipeline: Pipeline, properties: dict[str, str], keyframes: str | None) -> dict[str, str]:
    pipeline["camera"].update(properties)
    changed = pipeline["camera"].changed()
    if "is-live" in changed or changed.pop("input", None) == "live":
        raise RenderError("A live camera cannot be rendered in chunks.")
    if keyframes:
        pipeline["keyframes"]["location"] = keyframes
        pipeline["camera"]["input"] = "file"
    return changed


def survey(properties: dict[str, str], keyframes: str | None, rate: Fraction) -> Survey:
    """Makes the first camera, which checks the settings. Keyframes can change the view, so those are played through."""
    views: set[tuple[str, str]] = set()
    with Pipeline(f"{description(keyframes is not None, rate)} ! fakesink") as pipeline:
        changed = _configure(pipeline, properties, keyframes)
        pipeline.watch("camera", "src", lambda camera: views.add(_view_of(bytes(camera))))
        pipeline.preroll()
        if not views:
            pipeline.wait(0)
            raise RenderError(" ".join(["There are no frames to render.", *pipeline.warnings]))
        end = pipeline.pad("camera", "src").duration(FRAMES)
        if end is None:
            ways = "end=eos" if keyframes else "duration=SECONDS"
            raise RenderError(f"The film has no end. Give it one with --camera {ways}, or with --frames.")
        frames = range(int(changed.pop("first-frame", 0)), end)
        if len(frames) > _MOST_FRAMES:
            raise RenderError(f"The film has {len(frames)} frames, and the most is {_MOST_FRAMES}. Render it in parts.")
        if keyframes or {"keyframes", "journey"} & changed.keys():
            pipeline.set_state(PLAYING)
            while not pipeline.wait(0.2):
                pass
    changed.pop("num-buffers", None)
    return Survey(changed, frames, _common(view[0] for view in views), _common(view[1] for view in views))
