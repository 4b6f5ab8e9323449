"""Writes one analytic gas in the layout of each simulation code."""

import numpy as np
import pytest

h5py = pytest.importorskip("h5py")

SPIN, GAMMA, R_IN, R_OUT = 0.6, 1.5, 1.5, 14.0
CELLS = 16, 8, 12


def gas(r, theta, phi, time=0.0):
    """Density, internal energy, velocity and field along r, theta and phi: [..., 8], with no symmetry."""
    r, theta, phi = np.broadcast_arrays(r, theta, phi)
    wave, s, c = np.cos(phi - 0.1 * time + 0.2 * r), np.sin(theta), np.cos(theta)
    density = (1 + 0.8 * wave) * np.exp(-((c - 0.2) ** 2)) * (1 + 0.01 * time) / r
    velocity = 0.3 / r, 0.2 * s * wave / r**1.5, 0.5 / r**1.5
    field = 0.1 * (c + 0.3) / r, 0.1 * s * (1 + 0.5 * wave) / r**2, -0.05 / r**2
    return np.stack([density, 0.2 * density / r, *velocity, *field], axis=-1)


class Grid:
    """Even in log r, and in theta if `hslope` is 1."""

    def __init__(self, cells=CELLS, hslope=1.0, phi_start=0.0):
        self.cells, self.hslope = cells, hslope
        self.start = np.array([np.log(R_IN), 0, phi_start])
        self.step = np.array([np.log(R_OUT / R_IN), 1, 2 * np.pi]) / cells
        x1, self.x2, self.phi = np.meshgrid(
            *(self.faces(axis)[1:] - self.step[axis] / 2 for axis in range(3)), indexing="ij"
        )
        self.r, self.theta = np.exp(x1), np.pi * self.x2 + (1 - hslope) / 2 * np.sin(2 * np.pi * self.x2)

    def faces(self, axis):
        return self.start[axis] + self.step[axis] * np.arange(self.cells[axis] + 1)

    def spherical(self, time):
        return gas(self.r, self.theta, self.phi, time)

    def native(self, time, x2_span=1.0):
        cells = self.spherical(time)
        cells[..., [2, 5]] /= self.r[..., None]
        cells[..., [3, 6]] /= (np.pi / x2_span * (1 + (1 - self.hslope) * np.cos(2 * np.pi * self.x2)))[..., None]
        return cells

    def header(self, time, x2_span=1.0):
        fields = {"t": time, "header/gam": GAMMA}
        for axis, scale in enumerate([1, x2_span, 1]):
            fields[f"header/n{axis + 1}"] = self.cells[axis]
            fields[f"header/geom/startx{axis + 1}"] = self.start[axis]
            fields[f"header/geom/dx{axis + 1}"] = self.step[axis] * scale
        return fields


def write(path, fields, **options):
    """A name with an @ is an attribute's. `options` are h5py's, for the large datasets."""
    with h5py.File(path, "w") as file:
        for name, value in fields.items():
            group, at, attribute = name.partition("@")
            if at:
                file.require_group(group or "/").attrs[attribute] = value
            else:
                file.create_dataset(name, data=value, **(options if np.ndim(value) > 2 else {}))
    return path


def iharm(time=0.0, grid=None, metric="MKS"):
    grid, span, own = grid or Grid(), np.pi if metric == "EKS" else 1.0, f"header/geom/{metric.lower()}/"
    names = np.array(["RHO", "UU", "U1", "U2", "U3", "B1", "B2", "B3"], "S20")
    fields = {"header/metric": np.array(metric, "S20"), "header/prim_names": names}
    fields |= {own + "a": SPIN, own + "hslope": grid.hslope, "prims": grid.native(time, span).astype("f4")}
    return grid.header(time, span) | fields


def koral(time=0.0, grid=None):
    grid = grid or Grid()
    fields = {"header/metric_out": np.array("KS", "S20"), "header/bhspin": SPIN}
    fields |= {"grid_out/r": grid.r, "grid_out/th": grid.theta, "grid_out/ph": grid.phi}
    for name, values in zip(
        ["rho", "uint", "U1", "U2", "U3", "B1", "B2", "B3"], np.moveaxis(grid.spherical(time), -1, 0), strict=True
    ):
        fields[f"quants/{name}"] = values.astype(">f8")
    return grid.header(time) | fields


def blocks(cells, size, ghosts=0, is_refined=False):
    """Levels, places, and values [block, variable, k, j, i], out of order. If it is refined, the outer half of the
    grid is at level 0, and the rest at level 1."""
    found = []
    for level, stride in [(1, 1), (0, 2)] if is_refined else [(0, 1)]:
        mesh = np.pad(cells[::stride, ::stride, ::stride], [(ghosts, ghosts)] * 3 + [(0, 0)], constant_values=np.nan)
        counts = np.array(cells.shape[:3]) // stride // size
        for place in np.ndindex(*counts):
            if not is_refined or (2 * place[0] < counts[0]) == (level == 1):
                part = tuple(slice(at * n, (at + 1) * n + 2 * ghosts) for at, n in zip(place, size, strict=True))
                found.append((level, place, mesh[part].T))
    return (np.array(each) for each in zip(*found[::-1], strict=True))


def coarsened(cells):
    """What a refined mesh keeps of them."""
    result, half = cells.copy(), len(cells) // 2
    result[half:] = cells[half::2, ::2, ::2].repeat(2, 0).repeat(2, 1).repeat(2, 2)
    return result


def kharma(time=0.0, grid=None, transform="mks", ghosts=0, is_refined=False, has_components_last=False):
    grid, size, span = grid or Grid(), (4, 2, 6), np.pi if transform == "eks" else 1.0
    levels, places, values = blocks(grid.native(time, span), size, ghosts, is_refined)
    text = "# A comment\n<parthenon/meshblock>\nnx1 = 4\n<parthenon/mesh>\n"
    for axis, scale in enumerate([1, span, 1]):
        least, most = (float(each) for each in grid.faces(axis)[[0, -1]] * scale)
        text += f"nx{axis + 1}   = {grid.cells[axis] >> is_refined}\nx{axis + 1}min = {least}\nx{axis + 1}max={most}\n"
    text += f"<coordinates>\nbase = spherical_ks\ntransform = {transform}   # Default value added at run time\n"
    text += f"a = {SPIN}\nhslope = {grid.hslope}\n<torus>\na = 7\n<GRMHD>\ngamma = {GAMMA}\n"
    fields = {"Input@File": text, "Info@Time": time, "Info@NumMeshBlocks": len(places), "Levels": levels}
    fields |= {
        "Info@MeshBlockSize": np.add(size, 2 * ghosts),
        "Info@NGhost": ghosts or 4,
        "Info@IncludesGhost": int(ghosts > 0),
    }
    fields["LogicalLocations" if has_components_last else "Blocks/loc.lx123"] = places
    for name, part in {"rho": 0, "u": 1, "uvec": slice(2, 5), "B": slice(5, 8)}.items():
        last = np.moveaxis(values[:, np.r_[part]], 1, -1)
        fields[f"prims.{name}"] = last if has_components_last else values[:, part]
    return fields


def athena(time=0.0, is_refined=False):
    grid, size = Grid(), (4, 2, 6)
    faces = np.exp(grid.faces(0)), np.pi * grid.faces(1), grid.faces(2)
    # Its cells' centres lie half way between their faces.
    faces[0][:] *= 2 / (1 + np.exp(grid.step[0])) * np.exp(grid.step[0] / 2)
    levels, places, values = blocks(grid.spherical(time), size, 0, is_refined)
    values[:, 1] *= GAMMA - 1
    fields = {"@Coordinates": np.array("kerr-schild", "S20"), "@Time": time, "@NumMeshBlocks": len(places)}
    fields |= {
        "@MeshBlockSize": size,
        "@RootGridSize": np.array(grid.cells) >> is_refined,
        "@RootGridX3": [0, 2 * np.pi, 1],
    }
    fields |= {"@DatasetNames": np.array(["prim", "B"], "S21"), "@NumVariables": [5, 3]}
    fields["@VariableNames"] = np.array(["rho", "press", "vel1", "vel2", "vel3", "Bcc1", "Bcc2", "Bcc3"], "S21")
    fields |= {"Levels": levels, "LogicalLocations": places}
    fields |= {"prim": values[:, :5].swapaxes(0, 1), "B": values[:, 5:].swapaxes(0, 1)}
    for axis, n in enumerate(size):
        strides = 1 << (levels.max() - levels)
        fields[f"x{axis + 1}f"] = [
            faces[axis][::each][at * n :][: n + 1] for each, at in zip(strides, places[:, axis], strict=True)
        ]
    return fields
