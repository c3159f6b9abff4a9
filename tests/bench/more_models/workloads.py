"""Inputs for the eight models, with NumPy's results. Arrays are component-major."""

import itertools
from collections.abc import Callable

import numpy as np
from models.workloads import CHECKED, Array, Workload
from native import aligned


def weno(n: int) -> Workload:
    """The reference is Jiang and Peng's form: a central difference and a correction."""
    x = np.arange(n)
    phi = aligned(np.sin(x / 9) + np.random.default_rng(11).uniform(0, 0.1, n))
    speed, following = aligned(np.cos(x / 20 + 1.35)), aligned(np.zeros(n))
    windows = np.lib.stride_tricks.sliding_window_view(phi[: CHECKED + 6], 7).T
    first, second, own = np.diff(windows, axis=0), np.diff(windows, 2, axis=0), speed[3 : 3 + windows.shape[1]]
    a, b, c, d = np.where(own > 0, second[:4], second[:0:-1])
    roughness = 13 * np.array([a - b, b - c, c - d]) ** 2 + 3 * np.array([a - 3 * b, b + c, 3 * c - d]) ** 2
    weight = np.array([[1], [6], [3]]) / (roughness / 12 + 1e-6) ** 2
    weight /= weight.sum(0)
    correction = weight[0] * (a - 2 * b + c) / 3 + (weight[2] - 0.5) * (b - 2 * c + d) / 6
    slope = np.array([-1, 7, 7, -1]) @ first[1:5] / 12 - np.sign(own) * correction
    wanted = np.concatenate([phi[:3], windows[3] - 0.4 * own * slope])
    inputs = {"phi": phi, "speed": speed}
    return Workload({"points": n}, inputs, "next", wanted, [n, phi, speed, following], following)


def corners(pos: Array, side: int) -> list[tuple[Array, Array]]:
    """For each corner of the cells that hold `pos`: its number on a periodic grid, and its weight."""
    nodes = [pos.astype(int) + np.array(step)[:, None] for step in itertools.product((0, 1), repeat=len(pos))]
    return [(side ** np.arange(len(pos)) @ (node % side), (1 - np.abs(pos - node)).prod(0)) for node in nodes]


def deposit(n: int) -> Workload:
    """Sixteen particles to a cell, in no order."""
    random, side = np.random.default_rng(12), max(2, round((n / 16) ** 0.5))
    pos, charge = aligned(random.uniform(0, side, (2, n))), aligned(random.uniform(1, 2, n))
    wanted, density = np.zeros(min(side**2, CHECKED)), aligned(np.zeros(side**2))
    near = np.abs(pos[1] - side / 2) > side / 2 - CHECKED / side - 2
    for cell, weight in corners(pos[:, near], side):
        wanted += np.bincount(cell, weight * charge[near], side**2)[:CHECKED]
    sizes, inputs = {"mesh": (side, side), "particles": n}, {"pos": pos, "charge": charge}
    return Workload(sizes, inputs, "density", wanted, [n, side, pos, charge, density], density, is_sum=True)


def trilinear(n: int) -> Workload:
    """Eight tracers to a cell, in no order."""
    random, side = np.random.default_rng(13), max(2, round((n / 8) ** (1 / 3)))
    flow, pos = random.normal(size=(3, side, side, side)), aligned(random.uniform(0, side, (3, n)))
    wanted = np.sum([weight * flow.reshape(3, -1)[:, cell] for cell, weight in corners(pos[:, :CHECKED], side)], 0)
    nodes, vel = aligned(np.pad(np.moveaxis(flow, 0, -1), (0, 1), "wrap")), aligned(np.zeros((3, n)))
    sizes, inputs = {"box": (side, side, side), "tracers": n}, {"flow": flow, "pos": pos}
    return Workload(sizes, inputs, "vel", wanted, [n, side, nodes, pos, vel], vel)


def sparse(n: int) -> Workload:
    """Rows of 5 to 27 entries, within 500 columns of the diagonal."""
    random = np.random.default_rng(14)
    lengths = random.integers(5, 28, n)
    starts, row = np.append(0, lengths.cumsum()).astype(np.int32), np.repeat(np.arange(n, dtype=np.int32), lengths)
    column = aligned((row + random.integers(-500, 501, len(row), np.int32)) % n)
    value, x, y = aligned(random.random(len(row))), aligned(random.normal(size=n)), aligned(np.zeros(n))
    used = np.s_[: starts[min(n, CHECKED)]]
    wanted = np.bincount(row[used], value[used] * x[column[used]])
    inputs = {"column": column, "value": value, "first": starts[:-1], "past": starts[1:], "x": x}
    return Workload({"entries": len(row), "rows": n}, inputs, "y", wanted, [n, starts, column, value, x, y], y)


def anomaly(n: int) -> Workload:
    """The reference starts from the answer, so it solves nothing."""
    random = np.random.default_rng(15)
    axis, e, angle = random.uniform(1, 5, n), random.uniform(0, 0.9, n), random.uniform(-np.pi, np.pi, n)
    inputs = {"axis": aligned(axis), "eccentricity": aligned(e), "mean": aligned(angle - e * np.sin(angle))}
    axis, e, angle, pos = axis[:CHECKED], e[:CHECKED], angle[:CHECKED], aligned(np.zeros((2, n)))
    true = 2 * np.arctan(np.sqrt((1 + e) / (1 - e)) * np.tan(angle / 2))
    wanted = axis * (1 - e**2) / (1 + e * np.cos(true)) * np.array([np.cos(true), np.sin(true)])
    return Workload({"bodies": n}, inputs, "pos", wanted, [n, *inputs.values(), pos], pos)


def survey(n: int) -> Workload:
    random, energy, fastest = np.random.default_rng(16), np.zeros(1), np.zeros(1)
    mass, vel = aligned(random.uniform(1, 2, n)), aligned(random.normal(size=(3, n)))
    speed = np.linalg.norm(vel, axis=0)
    wanted, others = (mass * speed**2 / 2).sum(keepdims=True), {"fastest": (speed.max(keepdims=True), fastest)}
    inputs, arguments = {"mass": mass, "vel": vel}, [n, mass, vel, energy, fastest]
    return Workload({"particles": n}, inputs, "energy", wanted, arguments, energy, is_sum=True, others=others)


def reaction(n: int) -> Workload:
    side = round(n**0.5)
    both = np.random.default_rng(17).random((2, side, side), np.float32)
    u, v = row = both[:, 0].astype(float)
    spread = np.roll(row, 1, 1) + np.roll(row, -1, 1) + both[:, 1] + both[:, -1] - 4 * row
    wanted_u = u + 0.2 * spread[0] - u * v**2 + 0.037 * (1 - u)
    wanted_v = v + 0.1 * spread[1] + u * v**2 - 0.097 * v
    padded = [aligned(np.pad(values, 1, "wrap")) for values in (*both, *both)]
    next_u, next_v = (values[1:-1, 1:-1] for values in padded[2:])
    sizes, inputs, others = {"dish": (side, side)}, {"u": both[0], "v": both[1]}, {"next_v": (wanted_v, next_v)}
    return Workload(sizes, inputs, "next_u", wanted_u, [side, *padded], next_u, tolerance=1e-6, others=others)


def argon(n: int) -> Workload:
    """A shaken cubic lattice, whose last sites are vacant. Each atom lists the 32 nearest sites."""
    side, own = int(np.ceil(n ** (1 / 3) - 1e-9)), np.arange(n, dtype=np.int32)
    box, sites = 1.1 * side, np.array(np.unravel_index(own, (side,) * 3))
    pos = aligned(1.1 * sites + np.random.default_rng(18).uniform(0, 0.2, (3, n)))
    numbers = np.append(own, np.full(side**3 - n, n, np.int32)).reshape((side,) * 3)
    steps = [step for step in itertools.product(range(-2, 3), repeat=3) if 0 < np.dot(step, step) <= 4]
    lists = np.sort(np.stack([np.roll(numbers, step, (0, 1, 2)).ravel()[:n] for step in steps], 1))
    padded, force = aligned(np.where(lists < n, lists, own[:, None])), aligned(np.zeros((3, n)))
    d = (pos[:, :CHECKED, None] - pos[:, padded[:CHECKED]] + box / 2) % box - box / 2
    r = np.where(lists[:CHECKED] < n, np.linalg.norm(d, axis=0), np.inf)
    wanted = ((r < 2.1) * (48 * r**-14 - 24 * r**-8) * d).sum(2)
    inputs = {"pos": pos, "neighbour": np.where(lists < n, lists, -1).T}
    return Workload({"atoms": n}, inputs, "force", wanted, [n, box, pos, padded, force], force, {"box": box})


WORKLOADS: dict[str, Callable[[int], Workload]] = {
    make.__name__: make for make in (weno, deposit, trilinear, sparse, anomaly, survey, reaction, argon)
}
