"""Polarised synchrotron light by another method than the renderer's.

Rays and the screen's axes are carried along by Christoffel's symbols in Kerr-Schild coordinates, and light by
exponentials of Mueller matrices, from the far end to the camera. The gas is a function, and everything is a double.
"""

import numpy as np
from scipy import constants
from scipy.linalg import expm
from scipy.special import kve

C, H, M_E, M_P = constants.c * 1e2, constants.h * 1e7, constants.m_e * 1e3, constants.m_p * 1e3
E, SOLAR_LENGTH, PARSEC = constants.e * C / 10, 1.3271244e26 / C**2, constants.parsec * 1e2
FAR = 1e6


def metric(a, r, theta):
    """Covariant, on (t, r, theta, phi)."""
    sigma, s2 = r * r + (a * np.cos(theta)) ** 2, np.sin(theta) ** 2
    g = np.zeros((*sigma.shape, 4, 4), sigma.dtype)
    g[..., 0, 0], g[..., 1, 1], g[..., 2, 2], g[..., 3, 3] = -1, 1, sigma, (r * r + a * a) * s2
    g[..., 1, 3] = g[..., 3, 1] = -a * s2
    null = np.stack(np.broadcast_arrays(1, 1, 0 * sigma, -a * s2), axis=-1)
    return g + (2 * r / sigma)[..., None, None] * null[..., :, None] * null[..., None, :]


def lowered(g, vector):
    return np.einsum("...ij,...j->...i", g, vector)


def inner(one, other):
    return np.einsum("...i,...i->...", one, other)


def four_vectors(g, primitives):
    """The contravariant velocity and field."""
    drift, field = (np.insert(primitives[..., at : at + 3], 0, 0, axis=-1) for at in (2, 5))
    normal = np.linalg.inv(g)[..., 0]
    u = drift - np.sqrt((1 + inner(drift, lowered(g, drift))) / -normal[..., 0])[..., None] * normal
    return u, (field + inner(field, lowered(g, u))[..., None] * u) / u[..., :1]


def _from_boyer_lindquist(a, r, theta, phi, time, vectors):
    """The state of rays: their place, then k, up and left with covariant components."""
    gap, delta = np.sqrt(1 - a * a), r * r - 2 * r + a * a
    integral = np.log((r - 1 - gap) / (r - 1 + gap)) / (2 * gap)
    vectors[..., 1] -= (2 * r * vectors[..., 0] + a * vectors[..., 3]) / delta
    place = np.stack(
        np.broadcast_arrays(time + np.log(delta / 4) + 2 * integral, r, theta, phi + a * integral), axis=-1
    )
    return np.concatenate([np.broadcast_to(place, (len(vectors), 4))[:, None], vectors], axis=1)


def from_zamo(a, r, theta, phi, time, right, up):
    """Rays of a camera that faces the hole, at these tangents of their angles."""
    sigma, delta = r * r + (a * np.cos(theta)) ** 2, r * r - 2 * r + a * a
    big_a = (r * r + a * a) ** 2 - a * a * delta * np.sin(theta) ** 2
    lapse, around = np.sqrt(delta * sigma / big_a), np.sqrt(big_a / sigma) * np.sin(theta)
    forward_right_up = np.array(
        [[0, -np.sqrt(sigma / delta), 0, 0], [-2 * a * r / big_a * around, 0, 0, around], [0, 0, -np.sqrt(sigma), 0]]
    )
    look = np.stack([np.ones_like(right), right, up], axis=-1) / np.hypot(1, np.hypot(right, up))[:, None]
    upwards = [0, 0, 1] - look[:, 2:] * look
    upwards /= np.linalg.norm(upwards, axis=-1, keepdims=True)
    vectors = np.stack([-look, upwards, np.cross(look, upwards)], axis=1) @ forward_right_up
    vectors[:, 0, 0] -= lapse
    return _from_boyer_lindquist(a, r, theta, phi, time, vectors)


def from_screen(a, theta, phi, time, alpha, beta):
    """Its time leaves out the distance's share of the delay."""
    return from_zamo(a, FAR, theta, phi, time + FAR + 2 * np.log(FAR), alpha / FAR, beta / FAR)


def _rates(a, state):
    r, theta = state[:, 0, 1], state[:, 0, 2]
    slopes = np.zeros((len(state), 4, 4, 4))
    slopes[:, 1], slopes[:, 2] = (metric(a, r + 1e-30j * i, theta + 1e-30j * (1 - i)).imag * 1e30 for i in (1, 0))
    raised = np.linalg.solve(metric(a, r, theta), state[:, 1:].swapaxes(1, 2)).swapaxes(1, 2)
    symbols = (slopes + slopes.transpose(0, 2, 3, 1) - slopes.transpose(0, 3, 1, 2)) / 2
    turning = np.einsum("nmsk,nk->nms", symbols, raised[:, 0])
    return np.concatenate([raised[:, :1], np.einsum("nms,nvs->nvm", turning, raised)], axis=1)


def paths(a, state, outer, share=0.02):
    """The states at the middles of steps [step, ray], from the camera, and each step's affine length."""
    horizon, middles, lengths = 1 + np.sqrt(1 - a * a), [], []
    while True:
        first, (r, theta) = _rates(a, state), state[:, 0, 1:3].T
        _, outwards, polar, around = first[:, 0].T
        is_flying = (r > 1.01 * horizon) & ((r < outer) | (outwards > 0))
        if not is_flying.any():
            return np.array(middles), np.array(lengths)
        speed = np.abs(outwards) / (r - horizon) + np.hypot(polar / np.sqrt(np.abs(np.sin(theta))), around / 2)
        step = (np.where(r > 1.2 * outer, 0.1, share) / speed * is_flying)[:, None, None]
        second = _rates(a, state - step / 2 * first)
        third = _rates(a, state - step / 2 * second)
        fourth = _rates(a, state - step * third)
        middles.append(state - step / 4 * (first + second))
        lengths.append(step[:, 0, 0])
        state = state - step / 6 * (first + 2 * second + 2 * third + fourth)


def _thermal(n, temperature, field, cosine, nu):
    """j_I, j_Q, j_V, rho_Q, rho_V and Planck's intensity, in cgs."""
    sine, cyclotron = np.sqrt(1 - cosine**2), E * field / (2 * np.pi * M_E * C)
    y = np.cbrt(1.5 * cyclotron * temperature**2 * sine / nu)
    common = n * E**2 * nu * np.exp(-1.8899 / y) / (2 * np.sqrt(3) * C * temperature**2)
    total, linear = 2.5651 * (1 + 1.92 * y + 0.9977 * y**2), 2.5651 * (1 + 0.93193 * y + 0.499873 * y**2)
    circular = 4 * cosine / (3 * sine * temperature) * y * (2.03773 + 0.0292545 * y**0.5 + 3.42319 * y + 1.81384 * y**2)
    most = np.minimum(1, 0.99 * total / np.hypot(linear, circular))
    x = temperature * np.sqrt(1000 * np.sqrt(2) * cyclotron * sine / nu)
    tail = 0.011 * np.exp(-x / 47.2)
    f = 2.011 * np.exp(-(x**1.035) / 4.7) - np.cos(x / 2) * np.exp(-(x**1.2) / 2.73) - tail
    f += (tail - 369.69 * x ** (-8 / 3)) / (1 + (120 / x) ** 20)
    k0, k1, k2 = (kve(order, 1 / temperature) for order in range(3))
    faraday = n * E**2 * cyclotron / (M_E * C * nu**2)
    conversion = faraday * cyclotron / nu * sine**2 * f * (k1 / k2 + 6 * temperature)
    rotation = 2 * faraday * cosine * k0 / k2 * (1 - 0.11 * np.log1p(0.035 * x))
    planck = 2 * H * nu**3 / C**2 / np.expm1(H * nu / (temperature * M_E * C**2))
    return common * total, common * most * linear, common * most * circular, conversion, rotation, planck


def light(a, path, primitives, gamma, tracer):
    """[I, Q, U, V in cgs, optical depth, Faraday depth][ray]. `primitives` is a function of t, r, theta and phi, and
    `tracer` holds geodesictrace's properties."""
    states, lengths = path
    _, r, theta, _ = states[:, :, 0].transpose(2, 0, 1)
    steps, rays = np.nonzero((lengths > 0) & (r < tracer["simulation_outer"]) & (np.sin(theta) > 0.0174))
    place, k, up, left = states[steps, rays].swapaxes(0, 1)
    g, gas = metric(a, place[:, 1], place[:, 2]), primitives(*place.T)
    u, b = four_vectors(g, gas)
    b2, w, length = inner(b, lowered(g, b)), -inner(k, u), SOLAR_LENGTH * tracer["mass"]
    beta2 = (2 * (gamma - 1) * gas[:, 1] / b2) ** 2
    ratio = (tracer.get("r_low", 1) + tracer["r_high"] * beta2) / (1 + beta2)
    temperature = np.maximum(M_P / M_E * 2 * gas[:, 1] / (3 * gas[:, 0] * (2 + ratio)), 1e-3)
    unit = tracer["mass_unit"] / length**3
    n = unit * gas[:, 0] / (M_P + M_E) * (b2 / gas[:, 0] < tracer.get("sigma_cut", 1))
    cosine = inner(k, b) / (w * np.sqrt(b2))
    *local, planck = _thermal(n, temperature, C * np.sqrt(4 * np.pi * unit * b2), cosine, w * tracer["frequency"])
    j_i, j_q, j_v, rho_q, rho_v = np.array(local) * length * w * lengths[steps, rays]

    # The screen's axes as the gas has them, and the field's angle from up towards left.
    north, east = (inner(axis, b) + inner(axis, u) * inner(k, b) / w for axis in (up, left))
    across = -np.exp(2j * np.arctan2(east, north))
    j = np.stack([j_i, j_q * across.real, j_q * across.imag, j_v], axis=-1)
    rho = np.stack([rho_q * across.real, rho_q * across.imag, rho_v], axis=-1)
    change = np.zeros((len(j), 5, 5))
    change[:, :4, :4] = -(j_i / planck)[:, None, None] * np.eye(4)
    change[:, 0, 1:4] = change[:, 1:4, 0] = -j[:, 1:] / planck[:, None]
    change[:, 1:4, 1:4] += np.cross(rho[:, None], np.eye(3)).swapaxes(1, 2)
    change[:, :4, 4] = j / w[:, None] ** 3
    stokes = np.tile([0.0, 0, 0, 0, 1], (lengths.shape[1], 1))
    for ray, slab in zip(rays[::-1], expm(change)[::-1], strict=True):
        stokes[ray] = slab @ stokes[ray]
    return np.array([*stokes.T[:4], *(np.bincount(rays, each, len(stokes)) for each in (j_i / planck, np.abs(rho_v)))])
