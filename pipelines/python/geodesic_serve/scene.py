"""From one scene's settings to the next, and from a frame back to settings. These calls take milliseconds."""

from gst_geodesic.errors import Error

from . import trial
from .controls import FLIGHTS, listed
from .parameters import TRACER, Settings, changed, defaults
from .stream import Frame

# What steering and the passing of time change.
POSE = "distance", "inclination", "azimuth", "yaw", "pitch", "roll", "tilt", "fov", "plane-width", "start-time"
_NOT_IN_PLANE = "distance", "yaw", "pitch", "tilt", "fov"  # projection=plane has none of these


def _follows_file(settings: Settings) -> bool:
    return bool(settings["keyframes"] or settings["journey"])


def view_of(frame: Frame) -> Settings:
    """The settings whose first frame is this one. A flight's velocity is among them, so they need no flight."""
    given = frame.settings
    turns = given["motion"] == "turntable" and not _follows_file(given)
    kept = ["time-scale", "motion", "turn-rate"] if turns else ["time-scale"]
    camera = {"motion": "none"} | {name: given[name] for name in kept}
    return defaults() | camera | changed(given, TRACER) | trial.describe(frame.camera, given)


def pose_of(frame: Frame) -> Settings:
    """Where the camera has got to. The pose of a flight or of a file's path is where it starts, and that stays."""
    if frame.settings["motion"] in FLIGHTS or _follows_file(frame.settings):
        return {}
    here = trial.describe(frame.camera, frame.settings)
    lacking = _NOT_IN_PLANE if here["projection"] in ("plane", "polar") else ("plane-width",)
    return {name: here[name] for name in POSE if name not in lacking}


def with_changes(settings: Settings, values: Settings) -> Settings:
    """Refuses a scene that is impossible."""
    wanted = settings | _dropped(settings, values) | values
    after = trial.first_frame(wanted)
    if settings["journey"] and "motion" in values:
        raise Error("The journey's file sets the motion.")
    if _follows_file(settings):
        before = trial.first_frame(settings)
        for name in values.keys() & after.keys():
            if values[name] != settings[name] and after[name] == before[name]:
                raise Error(f"{name} is set by the camera's file.")
    return wanted


def _dropped(settings: Settings, values: Settings) -> Settings:
    """Another lens or spacetime would refuse the last one's numbers, whose controls it hides."""
    dropped: Settings = (
        {"fov": 0.0} if values.get("projection", settings["projection"]) != settings["projection"] else {}
    )
    for name, control in listed().items():
        choice, shown_with = control["shown_with"] or (None, [])
        if choice == "metric" and "metric" in values and values["metric"] not in shown_with:
            dropped[name] = control["default"]
    return dropped
