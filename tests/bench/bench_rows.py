"""Building an index and removing rows, beside NumPy."""

import functools

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Model

SOURCE = HERE / "rows" / "rows.aeth"
SAMPLES = 1_000_000


def index(cells: int, settings: Settings) -> Comparison:
    keys = np.random.default_rng(1).integers(0, cells, SAMPLES)
    keys[::1000] = 0
    model = Model(settings, SOURCE, atoms=SAMPLES)

    def make_stale() -> None:
        model.write(cell=keys)

    def error() -> float:
        return float(abs(model.read("found", np.empty(1, np.int64))[0] - (np.flatnonzero(keys == 0) + 1).sum()))

    contenders = [
        Contender("Aether", model.launcher("look", plane="found"), error, reset=make_stale),
        Contender(
            "NumPy's stable argsort", lambda runs: [np.argsort(keys, kind="stable") for _ in range(runs)], goal=1
        ),
    ]
    return Comparison("ns per sample", 1e-9 * SAMPLES, contenders, rounds=7)


def removal(percent: int, settings: Settings) -> Comparison:
    random = np.random.default_rng(1)
    state, spent = random.random((6, SAMPLES)), random.random(SAMPLES) < percent / 100
    kept = ~spent
    model = Model(settings, SOURCE)

    def refill() -> None:
        model.resize("dust", SAMPLES)
        model.write(state=state, spent=spent)

    def error() -> float:
        return float(np.abs(model.read("state", state[:, kept]) - state[:, kept]).max())

    contenders = [
        Contender("Aether", model.launcher("sweep"), error, reset=refill),
        Contender("NumPy's compress", lambda runs: [state.compress(kept, axis=1) for _ in range(runs)], goal=1),
        Contender("NumPy's masks", lambda runs: [len([row[kept] for row in state]) for _ in range(runs)], goal=1),
    ]
    return Comparison("ns per sample", 1e-9 * SAMPLES, contenders, rounds=7)


CASES: dict[str, Case] = {
    "index-dense": functools.partial(index, SAMPLES // 16),
    "index-sparse": functools.partial(index, 2**62),
    "remove-1%": functools.partial(removal, 1),
    "remove-50%": functools.partial(removal, 50),
}
