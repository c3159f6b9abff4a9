"""Softened all-pairs gravity beside gcc -ffast-math."""

import functools

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model, aligned, peer, repeater

SOFTENING2, GOAL, CHECKED = 1e-4, 1.15, 64


def nbody(bodies: int, settings: Settings) -> Comparison:
    random = np.random.default_rng(1)
    pos, mass = aligned(random.normal(size=(3, bodies))), aligned(random.random(bodies))
    checked = np.linspace(0, bodies - 1, CHECKED, dtype=int)
    offsets = pos[:, None, :].astype(np.longdouble) - pos[:, checked, None]
    exact = (offsets * mass * ((offsets**2).sum(axis=0) + SOFTENING2) ** -1.5).sum(axis=2)

    def error(acc: Doubles) -> float:
        return float(np.abs(acc[:, checked] - exact).max() / np.abs(exact).max())

    def in_c(name: str, function: str) -> Contender:
        acc = aligned(np.zeros_like(pos))
        code = peer(settings, HERE / "ensembles" / "all_pairs.c", "-ffast-math")[function]
        return Contender(name, repeater(code, bodies, pos, mass, SOFTENING2, acc), lambda: error(acc), goal=GOAL)

    model = Model(settings, HERE / "ensembles" / "nbody.aeth", bodies=bodies)
    model.write(pos=pos, mass=mass)
    model.set(softening2=SOFTENING2)
    contenders = [
        Contender("Aether", model.launcher("gravity", plane="acc"), lambda: error(model.read("acc", pos))),
        in_c("gcc, lanes are sources", "across_sources"),
        in_c("gcc, lanes are targets", "across_targets"),
    ]
    return Comparison("ns per interaction", 1e-9 * bodies**2, contenders, tolerance=1e-12, rounds=7)


CASES: dict[str, Case] = {"nbody-4k": functools.partial(nbody, 4096), "nbody-32k": functools.partial(nbody, 32_768)}
