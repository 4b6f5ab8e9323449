"""The start of every pipeline, and what the camera says of its film."""

import struct
from ctypes import c_size_t, create_string_buffer
from dataclasses import dataclass
from fractions import Fraction

from .errors import RenderError
from .native import call
from .pipeline import FRAMES, Pipeline, query

# A camera buffer, as far as its projection and stereo.
_HEADER = struct.Struct("<20x2I")
_PROJECTIONS = ("perspective", "equirectangular", "fisheye", "plane")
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


def survey(properties: dict[str, str], keyframes: str | None, rate: Fraction) -> Survey:
    """Makes the first frame's camera, which also checks the settings and the keyframes."""
    with Pipeline(f"{description(keyframes is not None, rate)} ! fakesink name=sink") as pipeline:
        if keyframes:
            pipeline["keyframes"]["location"] = keyframes
        pipeline["camera"].update(properties)
        changed = pipeline["camera"].changed()
        if "is-live" in changed or properties.get("input", "file") not in ("file", "auto"):
            raise RenderError("A live camera cannot be rendered in chunks.")
        changed.pop("input", None)
        pipeline["camera"].update({"input": "file"} if keyframes else {})
        pipeline.preroll()
        sample = pipeline["sink"].pointer("last-sample")
        if not sample:
            pipeline.wait(0)
            raise RenderError(" ".join(["There are no frames to render.", *pipeline.warnings]))
        header = create_string_buffer(_HEADER.size)
        call("gst_buffer_extract", call("gst_sample_get_buffer", sample), c_size_t(0), header, c_size_t(len(header)))
        call("gst_mini_object_unref", sample)
        end = query("gst_pad_query_duration", pipeline.pad("camera", "src"), FRAMES)
    if end is None:
        raise RenderError("The film has no end. Give it one with --camera duration=SECONDS, or with --frames.")
    changed.pop("num-buffers", None)
    first = int(changed.pop("first-frame", 0))
    projection, stereo = _HEADER.unpack(header.raw)
    return Survey(changed, range(first, end), _PROJECTIONS[projection], _STEREO_MODES[stereo])
