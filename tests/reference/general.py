"""Metrics with no symmetry: their ray tables, some as text, and the binary written out with matrices."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
from reference import sky_direction
from scipy.integrate import solve_ivp

TABLES = Path(__file__).parent / "tables/spacetimes"
CASES = json.loads((TABLES / "cases.json").read_text())
ETA = np.diag([-1.0, 1, 1, 1])

KERR = """
[metric]
coordinates = spherical
[parameters]
a = 0.9
[definitions]
s = 1 - cos(theta)^2
Sigma = r^2 + (a*cos(theta))^2
[components]
tt = 2*r/Sigma - 1
phit = -2*a*r*s/Sigma
rr = Sigma/(r^2 - 2*r + a^2)
thetatheta = Sigma
phiphi = s*(r^2 + a^2 + 2*a^2*r*s/Sigma)
"""


def from_file(folder, text):
    """geodesiccamsrc's properties for a metric with this text."""
    (folder / "metric.ini").write_bytes(text.encode() if isinstance(text, str) else text)
    return {"metric": "file", "metric_location": folder / "metric.ini"}


def shipped(name, **parameters):
    assignments = {"metric_parameters": ",".join(f"{key}={value}" for key, value in parameters.items())}
    return {"metric": "file", "metric_location": name, **(assignments if parameters else {})}


def metric_of(case):
    if case["metric"] == "kerr-schild":
        return shipped("tilted-kerr", **dict(zip(("ax", "ay", "az"), case["a"], strict=True)))
    if case["metric"] != "binary":
        return shipped(case["metric"], **{key: case[key] for key in ("l", "a", "b", "v", "R", "sigma") if key in case})
    spins = {
        f"{hole}_spin_{axis}": value
        for hole, key in (("primary", "chi1"), ("secondary", "chi2"))
        for axis, value in zip("xyz", case[key], strict=True)
    }
    orbit = {key: case[key] for key in ("metric", "separation", "inspiral")}
    return {**orbit, **spins, "primary_mass": case["m1"], "orbital_phase": case["phase"]}


def camera_of(case):
    place = {key: case[key] for key in ("distance", "inclination", "azimuth", "fov")}
    return {**metric_of(case), **place, "start_time": case["time"]}


def table_errors(rays, name):
    """How many rays have another fate, and the errors in angle and redshift of the rest."""
    table = np.genfromtxt(TABLES / f"{name}.csv", delimiter=",", names=True).reshape(rays["hit"].shape)
    wrong = (rays["hit"] != table["hit"]) & (table["chaotic"] == 0)
    judged = ~wrong & (table["chaotic"] == 0) & (table["hit"] == 1) & (table["gain"] < 100)
    angles = np.linalg.norm(sky_direction(rays) - sky_direction(table), axis=-1)
    return wrong.sum(), angles[judged], np.abs(rays["redshift"] / table["redshift"] - 1)[judged]


def boost(velocity):
    """From t, x, y, z to the same in a frame with this velocity."""
    gamma = 1 / np.sqrt(1 - velocity @ velocity)
    matrix = np.empty((4, 4), velocity.dtype)
    matrix[0] = matrix[:, 0] = gamma * np.array([1, *-velocity])
    matrix[1:, 1:] = np.eye(3) + gamma**2 / (gamma + 1) * np.outer(velocity, velocity)
    return matrix


class Binary:
    """Two holes without spin on a circle. Events may be complex, for derivatives."""

    def __init__(self, primary_mass, separation):
        self.masses, self.separation = (primary_mass, 1 - primary_mass), separation

    def hole(self, index, time):
        """Its place and velocity."""
        rate = self.separation**-1.5
        reach, phase = self.separation * (self.masses[1], -self.masses[0])[index], rate * time
        place = reach * np.array([np.cos(phase), np.sin(phase), 0])
        return place, rate * np.array([-place[1], place[0], 0])

    def metric(self, event):
        g = ETA.astype(event.dtype)
        for index, mass in enumerate(self.masses):
            place, velocity = self.hole(index, event[0])
            offset = (boost(velocity) @ np.array([0, *(event[1:] - place)]))[1:]
            r = np.sqrt(offset @ offset)
            null = boost(velocity).T @ np.array([1, *(offset / r)])
            g = g + 2 * mass / r * np.outer(null, null)
        return g

    def follow(self, event, velocity, span, **options):
        """Solves the geodesic equation with Christoffel symbols, in an affine parameter."""

        def rates(_, y):
            slopes = np.array([self.metric(y[:4] + 1e-30j * axis).imag / 1e-30 for axis in np.eye(4)])
            u = y[4:]
            return np.concatenate(
                [u, np.linalg.solve(self.metric(y[:4]), slopes @ u @ u / 2 - np.einsum("abc,a,c->b", slopes, u, u))]
            )

        return solve_ivp(rates, span, np.concatenate([event, velocity]), "DOP853", rtol=1e-10, atol=1e-10, **options)

    def normal_frame(self, time, r, theta, phi):
        """The event, and rows for the observer's velocity, forward, right and up."""
        out = np.array([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)])
        right = np.array([-np.sin(phi), np.cos(phi), 0])
        event = np.array([time, *(r * out)])
        g, axes = self.metric(event), []
        for vector in -np.linalg.inv(g)[0], [0, *-out], [0, *np.cross(out, right)], [0, *right]:
            vector = np.array(vector) - sum(axis * (axis @ g @ vector) / (axis @ g @ axis) for axis in axes)
            axes.append(vector / np.sqrt(abs(vector @ g @ vector)))
        return event, np.array(axes)[[0, 1, 3, 2]]


def in_spherical_coordinates(text):
    """A Cartesian file whose last group is [components], rewritten with the Jacobian."""
    head, components = re.sub(r"\br\b", "radius", text).replace("cartesian", "spherical").split("[components]")
    place = "x = r*sin(theta)*cos(phi)\ny = r*sin(theta)*sin(phi)\nz = r*cos(theta)\n"
    given = dict(re.findall(r"(\w+) = (.*)", components))
    jacobian = {
        "t": {"t": "1"},
        "r": {"x": "x/r", "y": "y/r", "z": "z/r"},
        "theta": {"x": "z*cos(phi)", "y": "z*sin(phi)", "z": "-r*sin(theta)"},
        "phi": {"x": "-y", "y": "x"},
    }
    lines = [*(f"g{name} = {formula}" for name, formula in given.items()), "[components]"]
    for one, other in itertools.combinations_with_replacement(jacobian, 2):
        pairs = itertools.product(jacobian[one].items(), jacobian[other].items())
        terms = [("".join(sorted(a + b)), f"({by_a})*({by_b})") for (a, by_a), (b, by_b) in pairs]
        lines.append(f"{one}{other} = " + " + ".join(["0", *(f"g{ab}*{by}" for ab, by in terms if ab in given)]))
    return head.replace("[definitions]\n", "[definitions]\n" + place) + "\n".join(lines)
