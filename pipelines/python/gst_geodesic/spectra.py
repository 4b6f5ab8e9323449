"""Sums over a distant observer's screen: line profiles, fluxes and spectra.

The screen is covered by nested square frames, each twice as wide as the last and used only outside it. So pixels grow
with the radius, and a disk of any size is resolved down to its inner edge.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import frames
from .arrays import Plane, planes_of, side
from .keywords import Parameter, is_sequence, parameters
from .sweep import Row, Sweep, convert, refuse

if TYPE_CHECKING:
    from ._gst import Buffer

Array = NDArray[np.float64]

_INNERMOST = 16.0  # M, the most that the first frame spans
_FLOW_REACH = 6  # standard deviations
_NOTABLE_BORDER = 1e-4  # of the flux, in the screen's outermost pixels
_PLASMAS = "riaf", "grmhd"
_STOKES = "intensity", "stokes_q", "stokes_u", "stokes_v"
_DISK = 2  # in the plane HIT
_LINE_PARAMETERS = (
    Parameter("emissivity-index", "", "number", "", 3, True, "exponent", -20, 20),
    Parameter("max-order", "", "integer", "", 1000, True, "crossings", 0, 1000),
)
_TARGET = Parameter("flux", "", "number", "", None, True, "Jy", 1e-300, 1e300)
_FLUX_TOLERANCE, _MOST_TRIALS, _LONGEST_STEP = 1e-4, 40, math.log(1e3)


def _sweep(keywords: Mapping[str, Any], *own: Parameter) -> Sweep:
    for keyword in "projection", "planes", "stereo", "keyframes":
        if keyword in keywords:
            refuse(keyword, f"{keyword} cannot be set, since this function lays out its own frames.")
    return Sweep(keywords, own)


def _widths(sweep: Sweep, row: Row) -> list[float]:
    """From the innermost frame's to the whole screen's."""
    if "plane_width" in row.texts or "plane_width" in sweep.fixed:
        whole = float(sweep.text(row, "plane_width"))
    elif sweep.text(row, "disk") == "flow":
        whole = 2 * _FLOW_REACH * float(sweep.text(row, "flow_size")) + _INNERMOST
    else:
        outer = "simulation_outer" if sweep.text(row, "disk") in _PLASMAS else "disk_outer"
        whole = 2.2 * float(sweep.text(row, outer)) + _INNERMOST  # lensing enlarges it a little
    return [whole / 2**level for level in range(max(math.ceil(math.log2(whole / _INNERMOST)), 0), -1, -1)]


def _scan(
    sweep: Sweep,
    planes: str,
    size: int,
    progress: bool | None,
    take: Callable[[Row, dict[str, Plane], NDArray[np.bool_]], None],
    variants: Sequence[Mapping[str, str]] = ({},),
) -> None:
    """Calls `take` with each frame's planes, and the mask of its pixels that no finer frame covers."""
    if (size := side("size", size)) % 4:
        refuse("size", f"size cannot be {size}. It takes a multiple of 4.")
    everything, ring = np.ones((size, size), bool), np.ones((size, size), bool)
    ring[size // 4 : -size // 4, size // 4 : -size // 4] = False
    screen = sweep.expanded(
        lambda row: [
            {**variant, "plane_width": repr(width), "#level": str(level)}
            for level, width in enumerate(_widths(sweep, row))
            for variant in variants
        ]
    )
    screen.fixed = sweep.fixed | {"projection": "plane", "planes": planes}
    caps = f"application/x-geodesic-map,content=rays,width={size},height={size}"
    output = frames.Output(caps, size**2, progress=progress, ignored_warning="is undersampled")  # outer frames are

    def take_frame(row: Row, frame: "Buffer") -> None:
        take(row, planes_of(frame), everything if row.texts["#level"] == "0" else ring)

    frames.run(screen, output, take_frame)


def _as_axis(keyword: str, values: ArrayLike) -> Array:
    try:
        axis = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        axis = np.array([np.nan])
    if axis.ndim != 1 or len(axis) < 2 or not np.isfinite(axis).all() or (np.diff(axis) <= 0).any():
        refuse(keyword, f"{keyword} must be two or more finite numbers, each above the last.")
    return axis


def line_profile(
    edges: ArrayLike,
    *,
    emissivity_index: ArrayLike = 3,
    max_order: ArrayLike | None = None,
    size: int = 512,
    progress: bool | None = None,
    **properties: Any,
) -> Array:
    """The share of a narrow line's photons in each bin of g, the observed over the emitted energy. It sums to 1.

    The thin disk emits isotropically, as the radius to the power -emissivity_index. max_order=0 keeps only the direct
    image. `size` is the side of each frame in pixels. The other keywords are as for trace().
    """
    if "crossing" in properties:
        refuse("crossing", "crossing cannot be set, since the line's disk is opaque. max_order chooses its images.")
    edges = _as_axis("edges", edges)
    sweep = _sweep(properties | {"emissivity_index": emissivity_index, "max_order": max_order}, *_LINE_PARAMETERS)
    photons = np.zeros((sweep.length or 1, len(edges) - 1))

    def take(row: Row, planes: dict[str, Plane], counts: NDArray[np.bool_]) -> None:
        seen = counts & (planes["hit"] == _DISK) & (planes["order"] <= int(sweep.text(row, "max_order")))
        g, radius = planes["redshift"][seen].astype(np.float64), planes["disk_r"][seen].astype(np.float64)
        # Liouville's theorem gives g^4 for a line's energy, and so g^3 for its photons (Cunningham 1975).
        weights = g**3 * radius ** -float(sweep.text(row, "emissivity_index")) * float(row.texts["plane_width"]) ** 2
        photons[row.number] += np.histogram(g, edges, weights=weights)[0]

    _scan(sweep, "hit+disk-r+redshift+order", size, progress, take)
    totals = photons.sum(axis=1, keepdims=True)
    for row in np.flatnonzero(totals == 0):
        text = f"No photon from a thin disk falls within edges, from g={edges[0]:g} to {edges[-1]:g}."
        refuse("edges", text, int(row) if sweep.shape else None)
    return np.asarray(photons / totals).reshape(*sweep.shape, -1)


def _fluxes(
    sweep: Sweep,
    size: int,
    progress: bool | None,
    variants: Sequence[Mapping[str, str]] = ({},),
    is_trial: bool = False,
    names: Sequence[str] = _STOKES[:1],
) -> Array:
    """[row, variant, plane]. The first plane is the intensity."""
    sums, borders = (
        np.zeros((sweep.length or 1, len(variants), len(names))),
        np.zeros((sweep.length or 1, len(variants))),
    )

    def take(row: Row, planes: dict[str, Plane], counts: NDArray[np.bool_]) -> None:
        place, light = (row.number, int(row.texts["#variant"])), np.nan_to_num(planes["intensity"].astype(np.float64))
        sums[place] += [np.nansum(planes[name][counts], dtype=np.float64) for name in names]
        borders[place] = light.sum() - light[1:-1, 1:-1].sum()  # the widest frame comes last

    numbered = [{**each, "#variant": str(i)} for i, each in enumerate(variants)]
    _scan(sweep, "+".join(names).replace("_", "-"), size, progress, take, numbered)
    cut = [row for row in sweep.rows if (borders[row.number] > _NOTABLE_BORDER * sums[row.number, :, 0]).any()]
    if cut and not is_trial:
        text = "Emission reaches the edge of the screen, so the flux leaves some out: raise plane_width."
        frames.warn(sweep.label(cut[0], text))
    return np.asarray(sums)


def flux(*, size: int = 256, progress: bool | None = None, **properties: Any) -> np.float64 | Array:
    """The whole source's flux density at `frequency`, in Jy. The keywords are as for line_profile()."""
    sweep = _sweep(properties)
    return _fluxes(sweep, size, progress).reshape(sweep.shape)[()]


def stokes_fluxes(*, size: int = 64, progress: bool | None = None, **properties: Any) -> Array:
    """The whole source's Stokes I, Q, U and V in Jy, along the last axis. The keywords are as for line_profile()."""
    sweep = _sweep(properties)
    return _fluxes(sweep, size, progress, names=_STOKES).reshape(*sweep.shape, -1)


def spectrum(frequencies: ArrayLike, *, size: int = 128, progress: bool | None = None, **properties: Any) -> Array:
    """The flux density in Jy at each frequency in Hz, along the last axis. The keywords are as for line_profile()."""
    if "frequency" in properties:
        refuse("frequency", "frequency cannot be set, since the spectrum has its own.")
    if np.ndim(frequencies) != 1 or np.size(frequencies) == 0:
        refuse("frequencies", "frequencies must be a sequence of one or more numbers.")
    variants = [{"frequency": convert(parameters()["frequency"], each)} for each in frequencies]  # type: ignore[union-attr]
    sweep = _sweep(properties)
    return _fluxes(sweep, size, progress, variants).reshape(*sweep.shape, -1)


def _secant(misfit: Callable[[float], float], start: float, limits: tuple[float, float]) -> float | None:
    """A root, by secants that stay within any bracket that is known. The first step takes the slope to be 1."""
    x, last, bracket = start, None, {}
    for _ in range(_MOST_TRIALS):
        if abs(y := misfit(x)) < _FLUX_TOLERANCE:
            return x
        bracket[y > 0] = x
        slope = (y - last[1]) / (x - last[0]) if last else 1.0
        last = x, y
        x = float(np.clip(x - np.clip(y / (slope or 1), -_LONGEST_STEP, _LONGEST_STEP), *limits))
        if len(bracket) == 2 and not min(bracket.values()) < x < max(bracket.values()):
            x = sum(bracket.values()) / 2
        if x == last[0]:
            break
    return None


def scale_for_flux(
    flux: ArrayLike, keyword: str, *, size: int = 256, progress: bool | None = None, **properties: Any
) -> np.float64 | Array:
    """The value of `keyword`, such as "flow_emissivity", at which the source has that flux density in Jy.

    The search starts from the keyword's value, and ends within 0.01% of the flux. The rest is as for flux().
    """
    parameter = parameters().get(keyword.replace("-", "_"))
    if not parameter or parameter.type != "number" or parameter.minimum < 0:
        refuse("keyword", f"keyword cannot be {keyword!r}. It names a positive number, such as flow_emissivity.")
    keyword = parameter.keyword
    sweep = _sweep(properties | {"flux": flux}, _TARGET)
    limits = math.log(max(parameter.minimum, 1e-300)), math.log(parameter.maximum)

    def solve(row: Row) -> float:
        wanted, number = float(sweep.text(row, "flux")), row.number if sweep.shape else None
        if (start := float(sweep.text(row, keyword))) == 0:
            refuse(keyword, f"{keyword} is 0. Give it a value for the search to start from.", number)

        def value(x: float) -> float:
            return min(max(math.exp(x), parameter.minimum), parameter.maximum)

        def misfit(x: float, is_trial: bool = True) -> float:
            trial = sweep.expanded(lambda each: [{keyword: repr(value(x))}] if each is row else [])
            found = _fluxes(trial, size, False, is_trial=is_trial)[row.number, 0, 0]
            return math.log(max(found, 1e-300)) - math.log(wanted)

        if (root := _secant(misfit, math.log(start), limits)) is None:
            refuse(keyword, f"No {keyword} was found that gives a flux of {wanted:g} Jy.", number)
        misfit(root, is_trial=False)  # warns if the screen is too small for the answer
        bar.update()
        return value(root)

    with frames.progress_bar(len(sweep.rows), "row", progress) as bar:
        return np.array([solve(row) for row in sweep.rows]).reshape(sweep.shape)[()]


def mass_unit_for_flux(
    flux: ArrayLike, *, size: int = 64, progress: bool | None = None, **properties: Any
) -> np.float64 | Array:
    """The `mass_unit`, in grams, at which the snapshot at `simulation_location` has that flux density in Jy.

    The rest is as for scale_for_flux().
    """
    if is_sequence(disk := properties.get("disk", "grmhd")) or disk != "grmhd":
        refuse("disk", f'disk cannot be {disk!r}, since only "grmhd" has a mass unit. Use scale_for_flux().')
    return scale_for_flux(flux, "mass_unit", size=size, progress=progress, **properties | {"disk": "grmhd"})
