"""Inputs for the five models, with NumPy's results. Arrays are component-major."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from native import aligned
from numpy.typing import NDArray

Array = NDArray[Any]
CHECKED = 200  # samples, where the reference is slow


@dataclass
class Workload:
    sizes: dict[str, Any]
    inputs: dict[str, Array]
    output: str
    wanted: Array  # the output, or its first samples
    arguments: list[Any]  # of the C version
    result: Array  # where that leaves its output
    params: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 1e-12
    is_sum: bool = False  # the output is a plane, which each run clears and delivers
    others: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # further outputs: wanted, result


def sph(n: int) -> Workload:
    """Eight particles to a cell, in cell order."""
    random, side = np.random.default_rng(1), max(1, round((n / 8) ** (1 / 3)))
    pos = random.uniform(0, side, (3, n))
    cell = np.array([1, side, side * side]) @ pos.astype(int)
    pos, cell = aligned(pos[:, np.argsort(cell)]), np.sort(cell).astype(np.int32)
    mass, density = aligned(random.uniform(1, 2, n)), aligned(np.zeros(n))
    starts = np.searchsorted(cell, np.arange(side**3 + 1)).astype(np.int32)
    near = pos[2] < pos[2, :CHECKED].max() + 1
    q = np.minimum(np.linalg.norm(pos[:, :CHECKED, None] - pos[:, None, near], axis=0), 1)
    wanted = 21 / (2 * np.pi) * (mass[near] * (1 - q) ** 4 * (1 + 4 * q)).sum(1)
    inputs = {"pos": pos, "mass": mass, "cell": cell}
    arguments = [n, side, starts, pos, mass, density]
    return Workload({"particles": n}, inputs, "density", wanted, arguments, density, {"side": side})


def springs(n: int) -> Workload:
    random, width = np.random.default_rng(2), max(3, round(n**0.5))
    offsets = np.array([1, -1, width, -width, width + 1, -width - 1])
    neighbour = aligned(((np.arange(n) + offsets[:, None]) % n).astype(np.int32))
    pos, vel, rest, force = (aligned(random.uniform(size=(width, n))) for width in (3, 3, 6, 3))
    own, others = np.s_[:, None, :CHECKED], np.s_[:, neighbour[:, :CHECKED]]
    length = np.linalg.norm(pos[others] - pos[own], axis=0)
    along = (pos[others] - pos[own]) / length
    pull = 50 * (length - rest[:, :CHECKED]) + 0.3 * ((vel[others] - vel[own]) * along).sum(0)
    inputs = {"pos": pos, "vel": vel, "neighbour": neighbour, "rest": rest}
    return Workload({"nodes": n}, inputs, "force", (pull * along).sum(1), [n, *inputs.values(), force], force)


def boris(n: int) -> Workload:
    random = np.random.default_rng(3)
    inputs = {name: random.random((3, n), np.float32) for name in ("pos", "momentum", "e", "b")}
    _, momentum, e, b = (values[:, :CHECKED].astype(float) for values in inputs.values())
    before = momentum + 0.005 * e
    t = 0.005 * b / np.sqrt(1 + (before**2).sum(0))
    turn = np.cross(before + np.cross(before, t, axis=0), 2 * t / (1 + (t**2).sum(0)), axis=0)
    copies = [aligned(values) for values in inputs.values()]
    return Workload({"ions": n}, inputs, "momentum", before + turn + 0.005 * e, [n, *copies], copies[1], tolerance=1e-6)


def boltzmann(n: int) -> Workload:
    side = round(n**0.5)
    directions = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]])
    weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None] / 36
    f = np.random.default_rng(4).uniform(0.9, 1.1, (9, side, side)) * weights[:, None]
    g = np.stack([np.roll(f[q, -y], x) for q, (x, y) in enumerate(directions)])  # the first row
    u = directions.T @ g / g.sum(0)
    along = 3 * directions @ u
    wanted = g + 1.7 * (weights * g.sum(0) * (1 + along + along**2 / 2 - 1.5 * (u**2).sum(0)) - g)
    padded = aligned(np.pad(f, ((0, 0), (1, 1), (1, 1)), "wrap"))
    following = aligned(padded)
    arguments = [side, padded, following]
    return Workload({"lattice": (side, side)}, {"f": f}, "next", wanted, arguments, following[:, 1:-1, 1:-1])


def table(n: int) -> Workload:
    random, knots = np.random.default_rng(5), 4000
    log_value, energy = aligned(np.sin(np.arange(knots) / 300)), aligned(10 ** random.uniform(0, 9.9, n))
    wanted = np.exp(np.interp(np.log10(energy[:CHECKED]) * 400, np.arange(knots), log_value))
    value, inputs = aligned(np.zeros(n)), {"log_value": log_value, "energy": energy}
    return Workload(
        {"knots": knots, "queries": n}, inputs, "value", wanted, [n, knots, log_value, energy, value], value
    )


WORKLOADS: dict[str, Callable[[int], Workload]] = {
    make.__name__: make for make in (sph, springs, boris, boltzmann, table)
}
