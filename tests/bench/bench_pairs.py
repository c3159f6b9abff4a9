"""Lennard-Jones forces scattered from a pair list under each summing policy, beside atomics and private copies.

One run clears the forces, sums them and delivers the totals.
"""

import functools
import itertools
import os
from typing import NamedTuple

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model, aligned, edited, peer, repeater
from numpy.typing import NDArray

DENSITY, CELLS, JITTER, CUTOFF, SKIN = 0.8442, 20, 0.17, 2.5, 0.3
SPACING = (4 / DENSITY) ** (1 / 3) / 2  # of a cubic grid, on which every other site holds an atom
BOX = 2 * CELLS * SPACING

PEERS = {
    "compensated_atomics": ("compensated atomics", "-fno-math-errno"),
    "plain_atomics": ("plain atomics", "-ffast-math"),
    "private_copies": ("private copies", "-ffast-math"),
    "packed_copies": ("packed private copies", "-ffast-math"),
}


class Liquid(NamedTuple):
    pos: Doubles
    pairs: NDArray[np.int32]  # two rows, sorted
    force: Doubles


def separation(pos: Doubles, pairs: NDArray[np.int32]) -> Doubles:
    d = pos[:, pairs[0]] - pos[:, pairs[1]]
    nearest: Doubles = d - BOX * np.rint(d / BOX)
    return nearest


@functools.cache
def liquid() -> Liquid:
    """A jittered face-centred cubic lattice, numbered cell by cell, with each pair within the skin listed once."""
    basis = np.array([[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]])
    sites = (2 * np.indices((CELLS,) * 3).reshape(3, -1, 1) + basis[:, None]).reshape(3, -1)
    atoms = np.arange(sites.shape[1], dtype=np.int32)
    pos = (sites * SPACING + np.random.default_rng(1).uniform(-JITTER, JITTER, sites.shape)) % BOX
    atom_at = np.zeros((2 * CELLS,) * 3, np.int32)
    atom_at[tuple(sites)] = atoms

    reach = (CUTOFF + SKIN + 2 * JITTER * 3**0.5) / SPACING
    listed = []
    for step in itertools.product(range(-int(reach), int(reach) + 1), repeat=3):
        if step > (0, 0, 0) and sum(step) % 2 == 0 and np.linalg.norm(step) < reach:
            others = atom_at[tuple((sites + np.array(step)[:, None]) % (2 * CELLS))]
            candidates = np.sort([atoms, others], axis=0)
            listed.append(candidates[:, (separation(pos, candidates) ** 2).sum(0) < (CUTOFF + SKIN) ** 2])
    pairs = np.hstack(listed)
    pairs = pairs[:, np.lexsort(pairs[::-1])]

    d = separation(pos, pairs)
    r2 = (d * d).sum(0)
    on_first = np.where(r2 < CUTOFF**2, 48 / r2**7 - 24 / r2**4, 0) * d
    force = [np.bincount(pairs[0], row, len(atoms)) - np.bincount(pairs[1], row, len(atoms)) for row in on_first]
    return Liquid(aligned(pos), pairs, np.array(force))


def scatter(order: str, policy: str, goals: dict[str, float | None], settings: Settings) -> Comparison:
    pos, pairs, wanted = liquid()
    atoms, count = pos.shape[1], pairs.shape[1]
    if order == "shuffled":
        pairs = np.random.default_rng(2).permutation(pairs, axis=1)
    first, second = aligned(pairs[0]), aligned(pairs[1])

    def error(force: Doubles) -> float:
        return float(np.abs(force - wanted).max() / np.abs(wanted).max())

    def in_c(function: str, goal: float | None) -> Contender:
        name, flags = PEERS[function]
        force = aligned(np.zeros_like(wanted))
        scratch = aligned(np.zeros((int(os.environ["OMP_NUM_THREADS"]) + 1, atoms, 4)))
        code = peer(settings, HERE / "pairs" / "peers.c", flags)[function]
        run = repeater(code, count, atoms, BOX, pos, first, second, force, scratch)
        return Contender(name, run, lambda: error(force), goal=goal)

    source = edited(settings, HERE / "pairs" / "pairs.aeth", "vec3 compensated", f"vec3 {policy}")
    model = Model(settings, source, atoms=atoms, pairs=count)
    model.write(pos=pos, first=first, second=second)
    model.set(box=BOX)
    launch = model.launcher("lennard_jones", plane="force")
    contenders = [Contender(f"Aether, {policy}", launch, lambda: error(model.read("force", wanted)))]
    contenders += itertools.starmap(in_c, goals.items())
    return Comparison("ns per listed pair", 1e-9 * count, contenders, tolerance=1e-13)


def goals_by_policy(order: str) -> dict[str, dict[str, float | None]]:
    over_copies = 1.5 if order == "sorted" else 1.3
    return {
        "compensated": {"compensated_atomics": 10, "private_copies": over_copies, "packed_copies": None},
        "atomic": {"plain_atomics": None, "private_copies": 2, "packed_copies": None},
        "reproducible": {"plain_atomics": 2, "private_copies": None},
    }


CASES: dict[str, Case] = {
    f"pairs-{order}-{policy}": functools.partial(scatter, order, policy, goals)
    for order in ("sorted", "shuffled")
    for policy, goals in goals_by_policy(order).items()
}
