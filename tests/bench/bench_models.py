"""Five kinds of model that the compiler was not written for, each beside plain C under -ffast-math."""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from models.workloads import WORKLOADS, Array, Workload
from native import Model, peer, repeater

COUNTS = {"10": 10, "1e3": 10**3, "1e5": 10**5, "1e7": 10**7}


def error(found: Array, wanted: Array) -> float:
    first = found.reshape(*wanted.shape[:-1], -1)[..., : wanted.shape[-1]]
    return float(np.abs(first - wanted).max() / np.abs(wanted).max())


def compare(source: Path, make: Callable[[int], Workload], count: int, settings: Settings) -> Comparison:
    work = make(count)
    model = Model(settings, source, **work.sizes)
    model.write(**work.inputs)
    model.set(**work.params)
    outputs = {work.output: (work.wanted, work.result), **work.others}

    def worst(read: Callable[[str, Array], Array]) -> float:
        return float(np.max([error(read(name, result), wanted) for name, (wanted, result) in outputs.items()]))

    in_c = repeater(peer(settings, source.with_name("peers.c"), "-ffast-math")[source.stem], *work.arguments)
    contenders = [
        Contender("Aether", model.launcher("step", work.output if work.is_sum else ""), lambda: worst(model.read)),
        Contender("C, fast math", in_c, lambda: worst(lambda _, result: result), goal=0.9),
    ]
    return Comparison("ns per sample", 1e-9 * count, contenders, work.tolerance)


def cases(prefix: str, folder: str, workloads: dict[str, Callable[[int], Workload]], **most: int) -> dict[str, Case]:
    """Each workload at each count, but with no more samples than `most` allows it."""
    return {
        f"{prefix}-{label}-{name}": functools.partial(
            compare, HERE / folder / f"{name}.aeth", make, min(count, most.get(name, count))
        )
        for label, count in COUNTS.items()
        for name, make in workloads.items()
    }


CASES = cases("model", "models", WORKLOADS, sph=10**6)  # each particle has 200 neighbours
