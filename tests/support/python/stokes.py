"""Polarised maps, and how far two of them differ."""

import named_planes
import numpy as np

PLANES = "intensity+stokes-q+stokes-u+stokes-v"
DEPTHS = "+optical-depth+faraday-depth"
M87 = {"mass": 6.5e9, "source_distance": 16.8e6, "frequency": 230e9}


def maps(camera, tracer, size, frames=1, planes=PLANES):
    """[frame, plane, row, column] of Bardeen's screen."""
    found = named_planes.maps(planes, {"projection": "plane", "motion": "none"} | camera, tracer, size, size, frames)
    return np.array([list(each.values()) for each in found])


def image(camera, tracer, size, planes=PLANES):
    return maps(camera, tracer, size, planes=planes)[0]


def screen(width, size):
    """alpha and beta of each pixel."""
    places = ((np.arange(size) + 0.5) / size - 0.5) * width
    return np.meshgrid(places, -places)


def errors(found, expected):
    """Each plane's normalised mean square error, as Prather et al. (2023) have it."""
    found, expected = (np.reshape(each, (len(each), -1)) for each in (found, expected))
    return ((found - expected) ** 2).sum(axis=1) / np.maximum((expected**2).sum(axis=1), 1e-300)
