"""Four samples with a million iterations each: group(32) beside the plain loop."""

import functools
import math

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Model

SAMPLES, ITERATIONS, GOAL = 4, 1_000_000, 3


def group(kernel: str, settings: Settings) -> Comparison:
    random = np.random.default_rng(1)
    at, pos, mass = random.uniform(1, 2, (3, SAMPLES)), random.normal(size=(3, ITERATIONS)), random.random(ITERATIONS)
    if kernel == "quadrature":
        exact = np.array([math.sqrt(math.pi / a) * math.erf(math.sqrt(a)) / 2 for a in at[0]])
    else:
        exact = np.array([math.fsum(mass / np.linalg.norm(pos - probe[:, None], axis=0)) for probe in at.T])
    model = Model(settings, HERE / "ensembles" / "few_samples.aeth", probes=SAMPLES, sources=ITERATIONS)
    model.write(at=at, pos=pos, mass=mass)

    def error() -> float:
        return float(np.abs(model.read("total", exact) / exact - 1).max())

    contenders = [
        Contender("group(32)", model.launcher(f"{kernel}_in_groups"), error),
        Contender("plain loop", model.launcher(kernel), error, goal=GOAL),
    ]
    return Comparison("ns per iteration", 1e-9 * SAMPLES * ITERATIONS, contenders, tolerance=1e-11)


CASES: dict[str, Case] = {f"group-{name}": functools.partial(group, name) for name in ("quadrature", "potential")}
