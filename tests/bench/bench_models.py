"""Five kinds of model that the compiler was not written for, each beside plain C under -ffast-math."""

import functools

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from models.workloads import WORKLOADS, Array
from native import Model, peer, repeater

COUNTS = {"10": 10, "1e3": 10**3, "1e5": 10**5, "1e7": 10**7}
MOST_PARTICLES = 10**6  # each has 200 neighbours


def compare(name: str, count: int, settings: Settings) -> Comparison:
    count = min(count, MOST_PARTICLES) if name == "sph" else count
    work = WORKLOADS[name](count)
    model = Model(settings, HERE / "models" / f"{name}.aeth", **work.sizes)
    model.write(**work.inputs)
    model.set(**work.params)

    def error(found: Array) -> float:
        first = found.reshape(*work.wanted.shape[:-1], -1)[..., : work.wanted.shape[-1]]
        return float(np.abs(first - work.wanted).max() / np.abs(work.wanted).max())

    in_c = repeater(peer(settings, HERE / "models" / "peers.c", "-ffast-math")[name], *work.arguments)
    contenders = [
        Contender("Aether", model.launcher("step"), lambda: error(model.read(work.output, work.result))),
        Contender("C, fast math", in_c, lambda: error(work.result), goal=0.9),
    ]
    return Comparison("ns per sample", 1e-9 * count, contenders, work.tolerance)


CASES: dict[str, Case] = {
    f"model-{label}-{name}": functools.partial(compare, name, count)
    for label, count in COUNTS.items()
    for name in WORKLOADS
}
