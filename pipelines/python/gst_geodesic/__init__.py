"""Black holes as NumPy arrays, from the geodesic plugin for GStreamer. See doc/python.md.

import gst_geodesic as gg
maps = gg.trace(width=64, height=64, planes=["hit", "redshift"], spin=[0.1, 0.9])
picture = gg.render(width=640, height=360, spin=0.9)
"""

import importlib
from typing import TYPE_CHECKING

from .errors import Error, ParameterError, RenderWarning
from .keywords import Parameter, parameters

__all__ = [
    "DeviceArray",
    "Error",
    "Maps",
    "Parameter",
    "ParameterError",
    "RenderWarning",
    "flux",
    "line_profile",
    "mass_unit_for_flux",
    "parameters",
    "render",
    "scale_for_flux",
    "spectrum",
    "stokes_fluxes",
    "trace",
]

# These modules wait for their first use, since the render command shares this package and must not need NumPy.
if TYPE_CHECKING:
    from .arrays import Maps, render, trace
    from .device import DeviceArray
    from .spectra import flux, line_profile, mass_unit_for_flux, scale_for_flux, spectrum, stokes_fluxes
else:

    def __getattr__(name: str) -> object:
        for module in ("device", "arrays", "spectra") if name in __all__ else ():
            if found := getattr(importlib.import_module(f".{module}", __name__), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
