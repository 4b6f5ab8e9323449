"""Maps of rays with any set of planes."""

import launch
import numpy as np

ORDER = [*(name.replace("_", "-") for name in launch.RAY_PLANES), "intensity", "drift", "crossings", "radial-sign"]
ORDER += ["emission-cosine", "lag", "stokes-q", "stokes-u", "stokes-v", "optical-depth", "faraday-depth"]


def maps(planes, camera, tracer, width, height, frames=1):
    """For each frame, a dict from the flags in `planes`, such as "hit+lag", to float64 arrays [row, column]."""
    names = sorted(planes.split("+"), key=ORDER.index)
    caps = launch.caps("application/x-geodesic-map", width=width, height=height)
    data = launch.output_of(*launch.traced(camera, tracer | {"planes": planes}, frames), caps)
    numbers = np.frombuffer(data, np.float64 if tracer.get("precision") == "double" else np.float32)
    return [dict(zip(names, each, strict=True)) for each in numbers.reshape(frames, -1, height, width).astype(float)]


def one_map(planes, camera, tracer, width, height):
    return maps(planes, camera, tracer, width, height)[0]
